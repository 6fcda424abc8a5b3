"""Transposed and deformed convolutions, sampling, and pooling within boxes."""

import numpy as np

from tests.conformance.harness import Comparison, lowered


class Windows(Comparison):
    @lowered
    def test_conv_transpose(self, case):
        rank, groups = case.number(1, 3), case.pick(1, 1, 2)
        kernel, strides, dilations = case.numbers(rank, 1, 4), case.numbers(rank, 1, 3), case.numbers(rank, 1, 2)
        x = case.data([case.number(1, 2), 2 * groups, *case.numbers(rank, 3, 5)])
        weights = case.either(case.array([2 * groups, 3, *kernel]))
        bias = case.pick([], [case.either(case.array([3 * groups]))])
        extra = {"pads": case.numbers(2 * rank, 0, 1), "output_padding": [case.number(0, each - 1) for each in strides]}
        return case.op("ConvTranspose", x, weights, *bias, group=groups, strides=strides, dilations=dilations, **extra)

    @lowered
    def test_convolution_and_pooling_in_f64_match_f32(self, case):
        x, weights, bias = case.array([2, 4, 6, 7]), case.array([6, 2, 2, 3]), case.array([6])
        window = {"strides": case.numbers(2, 1, 2), "pads": case.numbers(4, 0, 1)}
        pool = window | {"pads": [1] * 4, "kernel_shape": [2, 3], "count_include_pad": case.number(0, 1)}

        def both(dtype):
            data, *rest = [case.input(each.astype(dtype)) for each in (x, weights, bias)]
            results = [case.op("Conv", data, *rest, group=2, **window), case.op("AveragePool", data, **pool)]
            return [case.op("Cast", each, to=1) for each in results]

        expected = self.expected(case, both("f"))
        return both("d"), expected

    @lowered
    def test_lp_pools_and_local_response(self, case):
        x = case.data([2, 5, 6, 7])
        window = {
            "kernel_shape": case.numbers(2, 2, 3),
            "strides": case.numbers(2, 1, 2),
            "pads": case.numbers(4, 0, 1),
        }
        return [
            case.op("LpPool", x, p=case.number(1, 3), ceil_mode=case.number(0, 1), **window),
            case.op("GlobalLpPool", x, p=case.number(1, 3)),
            case.op("LRN", x, size=case.pick(1, 3, 5), alpha=0.5),
        ]

    @lowered
    def test_col2im(self, case):
        image, block, strides = case.numbers(2, 5, 8), case.numbers(2, 1, 3), case.numbers(2, 1, 3)
        count = np.prod([(size + 1 - side) // step + 1 for size, side, step in zip(image, block, strides, strict=True)])
        x = case.input(case.array([2, 2 * block[0] * block[1], count]))
        return case.op("Col2Im", x, case.either(image), case.either(block), strides=strides, pads=[1, 0, 0, 1])

    @lowered
    def test_grid_sample(self, case):
        rank = case.pick(2, 2, 3)
        x = case.data([2, 3, *case.numbers(rank, 2, 6)])
        grid = case.input(case.array([2, *case.numbers(rank, 1, 4), rank]) * 1.5)
        mode = case.pick("linear", "nearest", *["cubic"] * (rank == 2))
        outside = case.pick("zeros", "border", "reflection")
        return (
            case.op("GridSample", x, grid, mode=mode, padding_mode=outside, align_corners=case.number(0, 1)),
            None,
            1e-4,
        )

    @lowered
    def test_affine_grid(self, case):
        rank = case.number(2, 3)
        size = case.either([2, 1, *case.numbers(rank, 2, 5)])
        return case.op("AffineGrid", case.input(case.array([2, rank, rank + 1])), size, align_corners=case.number(0, 1))

    @lowered
    def test_pooling_within_boxes(self, case):
        x = case.data([2, 3, 9, 11])
        corners = case.rng.uniform(-2, 12, [4, 2])
        boxes = np.concatenate([corners, corners + case.rng.uniform(0.5, 9, [4, 2])], 1).astype("f")
        images = case.rng.integers(0, 2, 4)
        settings = {"output_height": 2, "output_width": 3, "sampling_ratio": case.number(0, 2), "spatial_scale": 0.8}
        settings |= {"coordinate_transformation_mode": case.pick("half_pixel", "output_half_pixel")}
        aligned = case.op("RoiAlign", x, case.input(boxes), case.input(images), **settings)
        numbered = case.input(np.column_stack([images, np.abs(boxes)]).astype("f"))
        return [aligned, case.op("MaxRoiPool", x, numbered, pooled_shape=[2, 3], spatial_scale=0.8)]

    @lowered
    def test_non_max_suppression(self, case):
        boxes, scores = case.input(case.rng.random([2, 30, 4], "f")), case.input(case.rng.random([2, 3, 30], "f"))
        limits = [case.ints([case.number(0, 12)]), case.constant([0.3], "f"), case.constant([0.2], "f")]
        return case.op(
            "NonMaxSuppression", boxes, scores, *limits[: case.number(1, 3)], center_point_box=case.number(0, 1)
        )

    @lowered
    def test_depth_and_space(self, case):
        x = case.data([2, 8, 4, 6])
        return [
            case.op("SpaceToDepth", x, blocksize=2),
            case.op("DepthToSpace", x, blocksize=2, mode=case.pick("DCR", "CRD")),
        ]

    @lowered
    def test_nearest_resize_keeps_whole_numbers_exact(self, case):
        x = case.rng.integers(0, 2**30, [1, 2, 3, 4]).astype(case.pick(np.uint8, np.int32))
        return case.op("Resize", case.input(x), "", case.constant([1, 1, case.pick(0.7, 2), 1.5], "f"))
