"""Programs that were written for ONNX Runtime, unchanged, on it and then on Tenon."""

import importlib.util
import json
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from tests.bindings.harness import NODE
from tests.cli.harness import DIGITS
from tests.dropin.harness import DROP_IN, ClientTest, fetched, from_npm, installed
from tests.models import assert_same
from tools.model_cache import model_path
from tools.models.samples import PHONEMES, VOICE

HERE = Path(__file__).parent
SHERPA = "sherpa-onnx-bin==2.0.1"
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Rust(ClientTest):
    def test_the_crate_gives_the_same_results_ports_and_errors(self):
        crate = shutil.copytree(HERE / "rust", self.folder / "crate")
        target = fetched("cargo", lambda _folder: None)
        subprocess.run(["cargo", "build", "--quiet", "--target-dir", target], cwd=crate, check=True)
        command = [
            target / "debug/app",
            DIGITS / "digits.onnx",
            self.write("images", np.load(DIGITS / "images.npy").tobytes()),
        ]
        (real,) = Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so*")
        theirs = self.client(*command, ORT_DYLIB_PATH=real).stdout.splitlines()
        self.assertFalse(self.has_used_tenon())
        ours = self.client(*command, ORT_DYLIB_PATH=DROP_IN).stdout.splitlines()
        self.assertTrue(self.has_used_tenon())
        assert_same(*[[np.array(json.loads(line)) for line in lines[:2]] for lines in (ours, theirs)], 1e-4)
        self.assertEqual(ours[2:], theirs[2:])
        self.assertIn("terminate", ours[-1])


class Sherpa(ClientTest):
    def write_voice(self):
        """sherpa-onnx wants a voice's settings in its metadata. A lexicon stands in for espeak-ng's data."""
        settings = json.loads(Path(hf_hub_download(VOICE[0], VOICE[1] + ".json")).read_text())
        model = onnx.load(model_path("piper"))
        facts = {"model_type": "vits", "comment": "piper", "language": "English", "n_speakers": "1", "add_blank": "1"}
        onnx.helper.set_model_props(model, facts | {"sample_rate": str(settings["audio"]["sample_rate"])})
        self.write("voice.onnx", model)
        self.write("tokens.txt", "".join(f"{sound} {ids[0]}\n" for sound, ids in settings["phoneme_id_map"].items()))
        words = dict(zip(["the", "cat", "sat"], PHONEMES.split(), strict=False))
        self.write("lexicon.txt", "".join(f"{word} {' '.join(sounds)}\n" for word, sounds in words.items()))

    def speak(self, program):
        files = ["--vits-model=voice.onnx", "--vits-tokens=tokens.txt", "--vits-lexicon=lexicon.txt"]
        no_noise = ["--vits-noise-scale=0", "--vits-noise-scale-w=0"]
        self.client(program, *files, *no_noise, "--output-filename=speech.wav", "the cat sat")
        with wave.open(str(self.folder / "speech.wav")) as sound:
            return np.frombuffer(sound.readframes(sound.getnframes()), "<i2").astype("f")

    def test_it_speaks_alike_with_a_piper_voice(self):
        pip = [sys.executable, "-m", "pip", "install", "-q", "--root-user-action=ignore", "--ignore-installed"]
        prefix = self.link_tree(installed(SHERPA, *pip, "--prefix=.", SHERPA), "sherpa")
        self.write_voice()
        theirs = self.speak(prefix / "bin/sherpa-onnx-offline-tts")
        self.assertFalse(self.has_used_tenon())
        self.assertGreater(theirs.std(), 500)
        self.replace(next(prefix.rglob("libonnxruntime.so")))
        ours = self.speak(prefix / "bin/sherpa-onnx-offline-tts")
        self.assertTrue(self.has_used_tenon())
        assert_same([ours], [theirs], 2e-3)


def build_language_model(folder):
    """In 4 bits, with sums in f32, so that rounding decides no token."""
    words = ["-m", LANGUAGE_MODEL, "-o", folder, "-c", folder / "cache", "-p", "int4", "-e", "cpu"]
    words += ["--extra_options", "hf_token=false", "accuracy_level=0"]
    # PyTorch comes first, since conda-forge's needs a newer C++ library than the one that ONNX Runtime would load.
    start = "import torch, runpy; runpy.run_module('onnxruntime_genai.models.builder', run_name='__main__')"
    subprocess.run([sys.executable, "-c", start, *words], check=True, capture_output=True)
    shutil.rmtree(folder / "cache", ignore_errors=True)


class GenAi(ClientTest):
    def test_it_generates_the_same_tokens_with_one_buffer_as_past_and_present(self):
        model = fetched(LANGUAGE_MODEL, build_language_model)
        self.assertTrue(json.loads((model / "genai_config.json").read_text())["search"]["past_present_share_buffer"])
        for package in ("onnxruntime", "onnxruntime_genai"):
            self.link_tree(Path(importlib.util.find_spec(package).origin).parent, package)
        shutil.copy(HERE / "genai.py", self.folder)
        theirs = json.loads(self.client(sys.executable, "genai.py", model).stdout)
        self.replace(next(self.folder.glob("onnxruntime/capi/libonnxruntime.so*")))
        ours = json.loads(self.client(sys.executable, "genai.py", model).stdout)
        self.assertEqual((theirs.pop("is_tenon"), ours.pop("is_tenon")), (False, True))
        self.assertEqual(ours, theirs)
        self.assertIn("Paris", ours["text"])


class TransformersJs(ClientTest):
    def test_one_import_moves_it_to_tenon_unless_that_comes_too_late(self):
        self.link_tree(from_npm("@huggingface/transformers@3.8.1") / "node_modules", "node_modules")
        for part in ("dist", "runtime"):
            self.link_tree(NODE / part, f"node_modules/tenon/{part}")
        shutil.copy(NODE / "package.json", self.folder / "node_modules/tenon")
        for file in ("config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"):
            self.write(f"models/minilm/{file}", Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", file)).read_bytes())
        app, added = (HERE / "embed.mjs").read_text(), "import 'tenon/onnxruntime';\n"

        def embed(text, **options):
            return self.client(shutil.which("node"), self.write("app.mjs", text), **options)

        theirs = np.array(json.loads(embed(app).stdout))
        self.assertFalse(self.has_used_tenon())
        self.assertIn("too late for Tenon", embed(app + added, status=1).stderr)
        ours = np.array(json.loads(embed(added + app).stdout))
        self.assertTrue(self.has_used_tenon())
        assert_same([ours], [theirs], 1e-4)
