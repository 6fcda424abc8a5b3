"""Functions of each element, integer arithmetic, casts, and the 16-bit floats."""

import numpy as np
from onnx import helper

from tests.conformance.harness import Case, Comparison, hosts, lowered, open_session

SIZES = np.array([0, 1e-30, 1e-6, 1e-3, 0.2, 0.34, 0.36, 0.5, 0.999, 1, 1.001, 2.5, 30, 80, 1e20, np.inf, np.nan])
FUNCTIONS = {
    "Atan": np.arctan,
    "Asin": np.arcsin,
    "Acos": np.arccos,
    "Sinh": np.sinh,
    "Cosh": np.cosh,
    "Asinh": np.arcsinh,
    "Acosh": np.arccosh,
    "Atanh": np.arctanh,
    "Softplus": lambda x: np.logaddexp(x, 0),
    "Elu": lambda x: np.where(x < 0, np.expm1(x), x),
    "tenon.Expm1": np.expm1,
    "tenon.Log1p": np.log1p,
}
INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


def any_integers(case, dtype):
    """Of every size."""
    limits = np.iinfo(dtype)
    values = case.rng.integers(limits.min, limits.max, 40, dtype, endpoint=True) >> case.rng.integers(
        0, limits.bits, 40, dtype
    )
    return np.concatenate([values, np.array([limits.max, limits.min], dtype)])


class Functions(Comparison):
    def test_each_is_accurate_from_tiny_to_infinite(self):
        x = np.concatenate([SIZES, -SIZES]).astype("f")
        for op, function in FUNCTIONS.items():
            case = Case(0)
            model = case.model(case.op(op, case.input(x))).SerializeToString()
            with self.subTest(op), np.errstate(all="ignore"):
                np.testing.assert_allclose(
                    open_session(model).run(case.feeds)[0], function(x.astype("d")).astype("f"), rtol=2e-5
                )

    @lowered
    def test_integers_of_every_width_wrap_and_divide_exactly(self, case):
        dtype = case.pick(*INTEGERS)
        a, b = any_integers(case, dtype), any_integers(case, dtype)[::-1].copy()
        b[(b == 0) | (b.astype(np.int64) == -1)] = 3
        x, y = case.input(a), case.input(b)
        expected = {
            "Add": a + b,
            "Sub": a - b,
            "Mul": a * b,
            "Mod": a % b,
            "Div": (a - np.fmod(a, b)) // b,
            "Less": a < b,
        }
        expected |= {"Max": np.maximum(a, b), "BitwiseAnd": a & b, "BitwiseOr": a | b, "BitwiseXor": a ^ b}
        outputs = [case.op(op, x, y) for op in expected]
        target = case.pick(*INTEGERS)
        outputs += [case.op("BitwiseNot", x), case.op("Cast", x, to=helper.np_dtype_to_tensor_dtype(np.dtype(target)))]
        return outputs, [*expected.values(), ~a, a.astype(target)]

    @lowered
    def test_a_shift_by_the_width_or_more_gives_zero(self, case):
        dtype = case.pick(*INTEGERS[1::2])
        a, by = any_integers(case, dtype), case.rng.integers(0, 70, 42, dtype)
        x, y = case.input(a), case.input(by)
        return [case.op("BitShift", x, y, direction=side) for side in ("LEFT", "RIGHT")], [a << by, a >> by]

    def test_casts_round_as_numpy_and_ml_dtypes_do(self):
        every_half = np.arange(2**16, dtype=np.uint16).view(np.float16).astype("f")
        finite = np.sort(every_half[np.isfinite(every_half)])
        x = np.concatenate([every_half, (finite[1:] + finite[:-1]) / 2, np.array([65520, 1e9, -1e-12], "f")])
        for to in (10, 16, 17, 18, 19, 20):
            case = Case(0)
            narrow = case.op("Cast", case.input(x), to=to, saturate=0)
            model = case.model(case.op("Cast", narrow, to=1)).SerializeToString()
            with self.subTest(to=to), np.errstate(all="ignore"):
                expected = x.astype(helper.tensor_dtype_to_np_dtype(to)).astype("f")
                np.testing.assert_array_equal(open_session(model).run(case.feeds)[0], expected)

    @lowered
    def test_half_arithmetic_is_done_in_f32_and_rounded_at_the_end(self, case):
        dtype = helper.tensor_dtype_to_np_dtype(case.pick(10, 16))
        table, weights = (case.array(shape).astype(dtype) for shape in ([9, 40], [40, 5]))
        rows = case.op("Gather", case.constant(table), case.input(np.array([3, 1, 8])))
        y = case.op("Tanh", case.op("Transpose", case.op("MatMul", rows, case.either(weights))))
        exact = np.tanh(table[[3, 1, 8]].astype("f") @ weights.astype("f")).T
        as_bits = case.op("Cast", case.op("BitCast", rows, to=4), to=7)
        return [case.op("Cast", y, to=1), as_bits], [exact, table[[3, 1, 8]].view(np.uint16).astype(np.int64)]

    def test_numbers_become_text_and_come_back(self):
        case = Case(0)
        reals, wholes = np.array([0.1, -2, 1e30, np.inf], "f"), np.array([2**63 - 1, -5])
        texts = [case.op("Cast", case.input(each), to=8) for each in (reals, wholes)]
        outputs = [*texts, case.op("Cast", texts[0], to=1), case.op("Cast", texts[1], to=7)]
        expected = [np.array(each, object) for each in (["0.1", "-2", "1e+30", "INF"], ["9223372036854775807", "-5"])]
        self.compare(case, outputs, [*expected, reals, wholes])

    def test_strings_move_like_any_element_and_change_case_beyond_ascii(self):
        case = Case(0)
        words = case.input(np.array(["Äpfel", "the", "ΣΟΦΙΑ", "", "THE"], object))
        picked = case.op(
            "Gather",
            case.op("Concat", words, case.constant(["x" * 5000], object), axis=0),
            case.input(np.array([5, 0])),
        )
        lowered_case = case.op("StringNormalizer", words, case_change_action="LOWER", stopwords=["The"])
        expected = [np.array(each, object) for each in (["x" * 5000, "Äpfel"], ["äpfel", "σοφια", ""])]
        self.compare(case, [picked, lowered_case], expected)

    def test_random_numbers_have_their_distribution_and_repeat_only_with_a_seed(self):
        case = Case(0)
        shape = {"shape": [200, 200]}
        draws = [
            case.op("RandomUniform", low=2.0, high=4.0, seed=1.0, **shape),
            case.op("RandomNormal", mean=1.0, scale=3.0, **shape),
            case.op("RandomNormal", mean=1.0, scale=3.0, **shape),
            case.op("Bernoulli", case.constant(np.full(40000, 0.3, "f"))),
            case.op("Multinomial", case.constant(np.log([[0.1, 0.6, 0.3]]), "f"), sample_size=40000),
            case.op("Dropout", case.constant(np.ones(40000, "f")), case.constant(0.75, "f"), case.constant(True)),
        ]
        model = case.model(*draws).SerializeToString()
        session = open_session(model)
        first, second = session.run({}), session.run({})
        moments = [(3, 3**-0.5), (1, 3), (1, 3), (0.3, 0.21**0.5), (1.2, 0.6), (1, 3**0.5)]
        for one, other, (mean, deviation) in zip(first, second, moments, strict=True):
            np.testing.assert_allclose([one.mean(), one.std()], [mean, deviation], atol=0.04 * deviation)
            self.assertLess(abs(np.corrcoef(one.ravel(), other.ravel())[0, 1]), 0.04)
        self.assertLess(abs(np.corrcoef(first[1].ravel(), first[2].ravel())[0, 1]), 0.04)
        for host in hosts().values():
            again = open_session(model, host).run({})
            np.testing.assert_allclose(again[0], first[0], rtol=1e-6)
            self.assertFalse(np.allclose(again[1], first[1]))
