"""Photos in, and pictures out. The expected values are Pillow's."""

import io
import random
import struct

import numpy as np
from PIL import Image, ImageOps

from tests.cli import media
from tests.cli.harness import CliTest

BILINEAR = Image.Resampling.BILINEAR
FREE = ["batch", 3, "height", "width"]


def planes(image):
    return np.asarray(image.convert("RGB"), "f").transpose(2, 0, 1)[None]


class Photos(CliTest):
    def levels(self, contents, *words):
        return self.received("-i", self.write("photo", contents), "--pixels=0..255", *words)

    def test_each_exif_orientation_is_turned_upright(self):
        self.write_copier(x=FREE)
        for orientation in range(1, 9):
            for kind, order in [("JPEG", "<"), ("JPEG", ">"), ("PNG", ">")]:
                with self.subTest(orientation=orientation, kind=kind, order=order):
                    file = media.saved(media.photo(20, 33), kind, exif=media.exif(orientation, order))
                    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
                    np.testing.assert_allclose(self.levels(file), planes(upright), atol=1)
                    self.assertEqual("turned upright" in self.said, orientation != 1)

    def test_each_kind_of_jpeg_and_png_gives_its_colours(self):
        self.write_copier(x=FREE)
        photo = media.photo(21, 34)
        inks = Image.merge("CMYK", [*photo.split(), media.photo(21, 34, seed=1).convert("L")])
        files = [media.saved(each, "JPEG") for each in (photo, photo.convert("L"), inks)]
        files += [media.saved(photo, "JPEG", **options) for options in ({"progressive": True}, {"subsampling": 0})]
        files += [media.saved(photo.convert(mode), "PNG") for mode in ("RGB", "RGBA", "L", "LA", "P", "1")]
        files += [media.saved(photo.quantize(4), "PNG", bits=2), media.png(np.asarray(photo), interlaced=True)]
        files += [files[0] + b"a motion photo's video", files[0].replace(b"\xff\xda", b"\0\0\0\xff\xda")]
        for number, file in enumerate(files):
            with self.subTest(number):
                np.testing.assert_allclose(self.levels(file), planes(Image.open(io.BytesIO(file))), atol=1.01)
        deep = np.asarray(photo).astype("u2") * 257
        np.testing.assert_allclose(self.levels(media.png(deep.astype(">u2"))), planes(photo), atol=1e-3)
        grey = media.saved(Image.fromarray(deep[..., 0]), "PNG")
        np.testing.assert_allclose(self.levels(grey), planes(photo.split()[0]), atol=1e-3)

    def test_what_is_transparent_is_laid_over_white_unless_the_model_takes_alpha(self):
        veiled = media.photo(9, 8)
        veiled.putalpha(media.photo(9, 8, seed=1).convert("L"))
        self.write_copier(x=FREE)
        for file in [media.saved(veiled, "PNG"), media.saved(veiled.convert("RGB").quantize(4), "PNG", transparency=1)]:
            over = Image.alpha_composite(
                Image.new("RGBA", (8, 9), "white"), Image.open(io.BytesIO(file)).convert("RGBA")
            )
            np.testing.assert_allclose(self.levels(file), planes(over), atol=1)
            self.assertIn("laid over white", self.said)
        self.write_copier("u1", x=[1, None, None, 4])
        np.testing.assert_array_equal(self.levels(media.saved(veiled, "PNG"))[0], veiled)

    def test_a_photo_of_any_size_is_scaled_to_any_other_as_pillow_does_it(self):
        self.write_copier(x=FREE)
        sizes = random.Random(1)
        for seed in range(25):
            rows, columns, height, width = (
                sizes.choice([1, 2, sizes.randint(3, 90), sizes.randint(3, 90)]) for _ in range(4)
            )
            photo = Image.fromarray(np.random.default_rng(seed).integers(0, 256, [rows, columns, 3], "u1"))
            levels = self.levels(media.saved(photo, "PNG"), f"--shape=x=1x3x{height}x{width}")
            np.testing.assert_allclose(levels, planes(photo.resize((width, height), BILINEAR)), atol=1.01)

    def test_it_may_be_cropped_or_padded_or_keep_its_proportions(self):
        self.write_copier(x=FREE)
        photo = media.photo(40, 80)
        file = media.saved(photo, "PNG")
        for words, expected, said in [
            (["--shape=1,3,20,20", "--fit=crop"], ImageOps.fit(photo, (20, 20), BILINEAR), "cropped to 20x20"),
            (["--shape=[1, 3, 20, 20]", "--fit=pad"], ImageOps.pad(photo, (20, 20), BILINEAR), "black to 20x20"),
            (["--shape=1\u00d73\u00d720\u00d720"], photo.resize((20, 20), BILINEAR), "stretched to 20x20"),
            (["--dim=height=10"], photo.resize((20, 10), BILINEAR), "80x40 pixels, scaled to 20x10"),
        ]:
            np.testing.assert_allclose(self.levels(file, *words), planes(expected), atol=1.01)
            self.assertIn(said, self.said)
        np.testing.assert_allclose(self.levels(file, "--dim=batch=3"), planes(photo).repeat(3, 0), atol=1e-3)

    def test_it_takes_the_inputs_layout_and_type(self):
        photo = media.photo(6, 7)
        pixels, grey = np.asarray(photo), np.asarray(photo.convert("L"))
        file = self.write("photo.png", media.saved(photo, "PNG"))
        for dtype, dims, expected in [
            ("f2", [1, 6, 7, 3], pixels[None] / 255),
            ("u1", [None, None, 3], pixels),
            ("i1", [3, 6, 7], pixels.transpose(2, 0, 1) - 128.0),
            ("i4", [None, 6, 7, 1], grey[None, ..., None]),
            ("f4", [1, 1, 6, 7], grey[None, None] / 255),
            ("f4", [None, 6, 7], grey[None] / 255),
            ("f8", [None] * 4, planes(photo) / 255),
        ]:
            with self.subTest(dtype=dtype, dims=dims):
                self.write_copier(dtype, x=dims)
                tensor = self.received("-i", file)
                self.assertEqual((tensor.dtype, tensor.shape), (np.dtype(dtype), expected.shape))
                np.testing.assert_allclose(tensor, expected, atol=0.003)

    def test_mean_deviation_and_channel_order(self):
        self.write_copier(x=FREE)
        photo = media.photo(4, 5)
        file, shares = self.write("photo.png", media.saved(photo, "PNG")), planes(photo) / 255
        column = np.float32([1, 1, 1]).reshape(3, 1, 1)
        mean, deviation = column * [[[0.485]], [[0.456]], [[0.406]]], column * [[[0.229]], [[0.224]], [[0.225]]]
        for words, expected in [
            (["--pixels=imagenet"], (shares - mean) / deviation),
            (["--mean", "[0.485, 0.456, 0.406]", "--std=0.5"], (shares - mean) * 2),
            (["--pixels", "-1..1"], shares * 2 - 1),
            (["--pixels=0..255", "--channels=BGR", "--mean=104,0,0"], shares[:, ::-1] * 255 - [[[104]], [[0]], [[0]]]),
        ]:
            np.testing.assert_allclose(self.received("-i", file, *words), expected, atol=1e-4)
        self.assertIn("from photo.png: 5x4 pixels; BGR from 0 to 255, less 104,0,0", self.said)
        for option, cause in [("--mean=123,117,104", "0..255"), ("--std=0", "--std"), ("--mean=0,5", "each channel")]:
            self.fails("run", "copy.onnx", "-i", file, "-o", "new", option, status=2, saying=[cause])

    def test_a_huge_damaged_or_foreign_file_is_refused_by_name(self):
        self.write_copier(x=FREE)
        photo = media.photo(64, 64)
        jpeg, png = media.saved(photo, "JPEG"), media.saved(photo, "PNG")
        progressive = media.saved(photo, "JPEG", progressive=True)
        size = jpeg.index(b"\xff\xc0") + 5
        for contents, cause in [
            (jpeg[:-200], "cut short"),
            (progressive[: len(progressive) * 2 // 3], "cut short"),
            (jpeg[:-200] + jpeg[-2:], "Corrupt JPEG"),
            (jpeg[:size] + struct.pack(">HH", 60000, 60000) + jpeg[size + 4 :], "60000x60000 pixels, and the limit"),
            (png[:-200], "cut short"),
            (png[:99] + bytes([png[99] ^ 1]) + png[100:], "the PNG can't be read"),
            (media.png(np.zeros([1, 1, 3], "u1"), size=(2**31 - 1, 2**31 - 1)), "the limit is 250 million"),
            (media.png(np.zeros([1, 1, 3], "u1"), size=(200_000_000, 1)), "pixels wide, and the limit"),
            (b"\0\0\0\x18ftypheic" + bytes(99), "HEIC picture; save it as JPEG or PNG"),
            *[(media.saved(photo, kind), kind) for kind in ("WebP", "GIF", "BMP", "TIFF")],
        ]:
            with self.subTest(cause):
                self.fails(
                    "run", "copy.onnx", "-i", self.write("a.jpg", contents), "-o", "out", saying=["a.jpg", cause]
                )
        with (self.folder / self.write("a.jpg", jpeg)).open("ab") as file:
            file.truncate(50 << 30)
        self.fails("run", "copy.onnx", "-i", "a.jpg", "-o", "out", saying=["51200 MB, and the limit"])
        words = ["run", self.write_negation(), "-i", self.write("b.png", png), "-o", "out"]
        self.fails(*words, saying=["b.png", '"x" is f32[batch,3], which is no picture'])


class Results(CliTest):
    def drawn(self, array, *words):
        self.write_copier(array.dtype, x=array.shape)
        report = self.json("run", "copy.onnx", "-i", self.write("x.npy", array), "-o", "out", "--format=png", *words)
        with Image.open(self.folder / "out" / report["outputs"][0]["file"]) as image:
            return np.asarray(image), report["outputs"][0]["how"]

    def test_each_usual_range_and_layout_gives_the_picture(self):
        pixels = np.array(media.photo(6, 7))
        pixels[0, :2] = [[0], [255]]
        first = pixels.transpose(2, 0, 1).astype("f")[None]
        for array, expected, how in [
            (first / 255, pixels, "0 as black and 1 as white"),
            (first / 127.5 - 1, pixels, "-1 as black"),
            (first * 10 + 1000, pixels, "1000 as black and 3550 as white"),
            (pixels, pixels, "255 as white"),
            (first[:, 0], pixels[..., 0], "7x6 pixels"),
            (first[:, :1] > 99, (pixels[..., 0] > 99) * 255, "1 as white"),
            (np.concatenate([first, first[:, ::-1]]), np.concatenate([pixels, pixels[..., ::-1]]), "2 in a column"),
        ]:
            with self.subTest(how):
                picture, said = self.drawn(array)
                np.testing.assert_array_equal(picture, expected)
                self.assertIn(how, said)
        np.testing.assert_array_equal(self.drawn(first, "--channels=bgr")[0], pixels[..., ::-1])

    def test_an_output_that_is_no_picture_stays_a_tensor(self):
        words = ["run", self.write_copier(x=[1, 3, 4, 4], y=[2]), "-i", "x=0.5", "-i", "y=1,2", "--format=png", "-o"]
        self.assertEqual([each["file"] for each in self.json(*words, "out")["outputs"]], ["x_out.png", "y_out.npy"])
        self.fails(*words, "new", "--only=y_out", saying=['no output is a picture: "y_out" is f32[2]'])
