"""Small PyTorch modules with awkward sizes, scales, paddings and masks. Each maker gives a function and its inputs."""

import torch
from torch import nn
from torch.nn import functional as f

MAKERS = {}


def maker(make):
    MAKERS[make.__name__] = make
    return make


def image(case, channels=3, axes=2, least=5):
    return torch.randn(case.number(1, 2), channels, *case.numbers(axes, least, 23))


def with_random_weights(module):
    for name, tensor in module.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.rand_like(tensor) + 0.5 if "var" in name else torch.randn_like(tensor) / 2)
    return module


@maker
def nearest(case):
    axes = case.number(1, 3)
    scale = case.pick(1 / 3, 0.1, 0.2, 0.4, 0.8, 0.75, 1.5, 2.5)
    given = case.pick({"scale_factor": scale}, {"scale_factor": scale}, {"size": case.numbers(axes, 1, 30)})
    mode = case.pick("nearest", "nearest", "nearest-exact")
    return lambda x: f.interpolate(x, mode=mode, **given), image(case, 2, axes, 11)


@maker
def interpolation(case):
    given = case.pick({"scale_factor": case.pick(1 / 3, 0.6, 1.3, 2.0)}, {"size": case.numbers(2, 1, 30)})
    given |= {"mode": case.pick("bilinear", "bicubic"), "align_corners": case.pick(True, False)}
    given |= case.pick({}, {}, {"antialias": True})
    return lambda x: f.interpolate(x, **given), image(case)


@maker
def convolution(case):
    axes, groups = case.number(1, 3), case.pick(1, 2, 6)
    geometry = case.pick({"padding": "same"}, {"padding": case.numbers(axes, 0, 3), "stride": case.numbers(axes, 1, 3)})
    geometry |= {"dilation": case.number(1, 2), "padding_mode": case.pick("zeros", "reflect", "replicate", "circular")}
    layer = [nn.Conv1d, nn.Conv2d, nn.Conv3d][axes - 1](6, 12, case.numbers(axes, 1, 4), groups=groups, **geometry)
    return layer, image(case, 6, axes, 8)


@maker
def transposed_convolution(case):
    axes, stride = case.number(1, 2), case.number(1, 4)
    geometry = {
        "padding": case.number(0, 2),
        "output_padding": case.number(0, stride - 1),
        "dilation": case.number(1, 2),
    }
    kind = [nn.ConvTranspose1d, nn.ConvTranspose2d][axes - 1]
    return kind(4, 6, case.number(1, 5), stride, groups=case.pick(1, 2), **geometry), image(case, 4, axes)


@maker
def pooling(case):
    size = case.number(2, 4)
    window = {"stride": case.number(1, 3), "padding": case.number(0, size // 2), "ceil_mode": case.pick(True, False)}
    return case.pick(
        nn.MaxPool2d(size, dilation=case.number(1, 2), **window),
        nn.AvgPool2d(size, count_include_pad=True, **window),
        nn.AvgPool2d(size, count_include_pad=False, **window),
        nn.Sequential(nn.Softplus(), nn.LPPool2d(2, size, window["stride"], window["ceil_mode"])),
        nn.AdaptiveAvgPool2d(case.pick(1, 3)),
    ), image(case, least=8)


@maker
def unpooling(case):
    return lambda x: f.max_unpool2d(*f.max_pool2d(x, 2, return_indices=True), 2, output_size=x.shape), image(case)


@maker
def padding(case):
    mode = case.pick("constant", "reflect", "replicate", "circular")
    pads = case.numbers(4, 0 if mode == "circular" else -1, 3)
    return lambda x: f.pad(x, pads, mode), image(case)


@maker
def patches(case):
    window = {"kernel_size": case.numbers(2, 1, 3), "padding": case.number(0, 2), "stride": case.number(1, 3)}
    return case.pick(
        lambda x: f.fold(f.unfold(x, **window), x.shape[2:], **window),
        lambda x: f.pixel_unshuffle(f.pixel_shuffle(x, 2).flip(3), 2),
        lambda x: x.unfold(3, 3, 2),
    ), image(case, 4)


@maker
def warping(case):
    given = {
        "mode": case.pick("bilinear", "nearest", "bicubic"),
        "padding_mode": case.pick("zeros", "border", "reflection"),
    }
    aligned, x = case.pick(True, False), image(case)

    def warp(x, theta):
        return f.grid_sample(x, f.affine_grid(theta, [*x.shape[:2], 6, 7], aligned), align_corners=aligned, **given)

    return warp, x, torch.randn(len(x), 2, 3)


@maker
def normalization(case):
    x = image(case, 6) * case.pick(1, 30) + case.pick(0, 10)
    layers = [nn.GroupNorm(case.pick(1, 3), 6), nn.InstanceNorm2d(6, affine=True), nn.BatchNorm2d(6)]
    layers += [nn.BatchNorm2d(6, track_running_stats=False), nn.LayerNorm(x.shape[-2:]), nn.RMSNorm(x.shape[-1:], 1e-6)]
    return with_random_weights(case.pick(*layers, nn.LocalResponseNorm(case.number(2, 5)))), x


@maker
def attention(case):
    queries, keys, shared = case.number(1, 6), case.number(1, 7), case.pick(1, 2)
    seen = torch.rand(2, 1, queries, keys) < 0.5
    mask = case.pick(seen, torch.randn(seen.shape).masked_fill(~seen, -torch.inf), torch.randn(keys), seen[:, :, :1])
    given = {"enable_gqa": shared > 1, "scale": case.pick(None, 0.3)}
    parts = [torch.randn(2, 4, queries, 8), *torch.randn(2, 2, 4 // shared, keys, 8)]
    if case.pick(True, False, False):
        return lambda *parts: f.scaled_dot_product_attention(*parts, is_causal=True, **given), *parts
    return lambda *parts: f.scaled_dot_product_attention(*parts, **given), *parts, mask


@maker
def encoder(case):
    layer = nn.TransformerEncoderLayer(16, 2, 24, 0, case.pick("relu", "gelu"), norm_first=case.pick(True, False))
    return (
        layer,
        torch.randn(5, 2, 16),
        torch.ones(5, 5, dtype=torch.bool).triu(1),
        torch.arange(5) >= torch.tensor([[5], [2]]),
    )


@maker
def recurrent(case):
    given = {
        "num_layers": case.number(1, 2),
        "bidirectional": case.pick(True, False),
        "batch_first": case.pick(True, False),
    }
    return case.pick(nn.LSTM, nn.GRU, nn.RNN)(4, case.pick(3, 17), **given), torch.randn(*case.numbers(2, 1, 4), 4)


@maker
def spectra(case):
    length, step = case.pick(16, 20, 50), case.number(3, 9)
    window = case.pick(torch.hann_window, torch.hamming_window)(length)

    def magnitudes(x):
        parts = torch.stft(x, length, step, window=window, return_complex=False)
        return parts.pow(2).sum(-1).sqrt()

    return case.pick(magnitudes, lambda x: torch.view_as_real(torch.fft.rfft(x, length))), torch.randn(2, 120)


@maker
def arithmetic(case):
    x, y = (torch.randint(1, 40, [5, 7]) * torch.randn(5, 7).sign().long() for _ in range(2))
    x, y = case.pick((x, y), (x * y / 1, y / 1), (x / 4, y / 8))
    return (
        lambda x, y: (x // y, x % y, torch.fmod(x, y), torch.div(x, y, rounding_mode="trunc"), (x / 2).round(), x**3),
        x,
        y,
    )


@maker
def activations(case):
    names = (
        "CELU ELU GELU Hardshrink Hardsigmoid Hardswish LogSigmoid Mish PReLU SELU SiLU Softplus Softshrink Tanhshrink"
    )
    layers = [getattr(nn, name)() for name in names.split()] + [nn.LogSoftmax(1), nn.Softmin(0), nn.GLU(1)]
    return case.pick(*layers), image(case, 4) * case.pick(1, 40)


@maker
def statistics(case):
    axis, keeps = case.axis(4), case.pick(True, False)
    return lambda x: (
        x.logsumexp(axis, keeps),
        x.std(axis, False, keeps),
        x.norm(3, axis, keeps),
        x.cumsum(axis),
        *x.max(axis, keeps),
        *x.topk(3, 3),
        f.normalize(x, dim=axis),
    ), image(case)


@maker
def indexing(case):
    shift, start, step, diagonal = case.number(-4, 4), case.number(-4, 3), case.number(1, 3), case.number(-2, 2)

    def written(x, _):
        y = x.clone()
        y[:, 1:, start::step] = 7
        return y

    function = case.pick(
        written,
        lambda x, _: x.roll(shift, 2).triu(diagonal),
        lambda x, at: x[:, at, :, at],
        lambda x, _: x.repeat_interleave(step, 1),
        lambda x, at: x.scatter_add(2, at.remainder(3).expand(*x.shape[:2], 2, 4), x[:, :, :2, :4]),
        lambda x, _: x[x > 1],
        lambda x, _: torch.einsum("bchw,bcvw->bhv", x, x[..., :1] if step == 1 else x),
    )
    return function, image(case), torch.randint(-3, 3, [4])
