"""Results that must be exact, or of the right kind, however loose a device's own arithmetic is."""

import numpy as np

from tests.conformance.harness import Case, Comparison, hosts, open_session

SPECIALS = np.array([0, -0.0, 1, -1, 2, -3, 0.5, -0.5, np.inf, -np.inf, np.nan, 1e-45, -1e-40, 3e38, -1.2e-38], "f")


def any_floats(case, count):
    """Of every exponent, and then the special ones."""
    return np.concatenate([case.rng.integers(0, 2**32, count, "I").view("f"), SPECIALS])


def ordinals(x):
    bits = x.view("i").astype("q")
    return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)


class Exactness(Comparison):
    def setUp(self):
        self.enterContext(np.errstate(all="ignore"))

    def assert_within(self, case, y, right, units=0):
        """Of the last place. NaNs, infinities and the signs of zeros must match."""
        right = np.asarray(right, "f")
        for host in hosts().values():
            (ours,) = open_session(case.model(y).SerializeToString(), host).run(case.feeds)
            np.testing.assert_array_equal(np.isnan(ours), np.isnan(right))
            ours, wanted = ours[~np.isnan(right)], right[~np.isnan(right)]
            np.testing.assert_array_equal(np.signbit(ours), np.signbit(wanted))
            wrong = np.abs(ordinals(ours) - ordinals(wanted)) > np.where(np.isinf(wanted), 0, units)
            self.assertFalse(wrong.any(), f"{ours[wrong][:5]} in place of {wanted[wrong][:5]}")

    def test_sums_products_and_quotients_are_rounded_once(self):
        for op, right in [("Add", np.add), ("Sub", np.subtract), ("Mul", np.multiply), ("Div", np.divide)]:
            with self.subTest(op):
                case = Case(0)
                a, b = any_floats(case, 200)[:, None], any_floats(case, 200)
                y, exact = case.op(op, case.input(a), case.input(b)), right(a, b)
                # A denormal result may be rounded twice.
                self.assert_within(case, y, exact, np.abs(exact[~np.isnan(exact)]) < 1.2e-38)

    def test_the_floor_of_an_exact_multiple(self):
        case = Case(0)
        whole = np.arange(1, 300, dtype="f")
        quotients = case.op("Div", case.input(whole[:, None] * whole), case.either(whole))
        self.assert_within(case, case.op("Floor", quotients), whole[:, None].repeat(299, 1))

    def test_means_of_equal_numbers(self):
        case = Case(0)
        x = np.arange(1, 200, dtype="f").reshape(1, -1, 1, 1)
        given = case.input(np.tile(x, [1, 1, 7, 3]))
        self.assert_within(case, case.op("AveragePool", given, kernel_shape=[7, 3]), x)
        self.assert_within(case, case.op("GlobalAveragePool", given), x)

    def test_roots_and_reciprocals(self):
        case = Case(0)
        x = np.concatenate([any_floats(case, 20000), np.arange(4096, dtype="f") ** 2])
        self.assert_within(case, case.op("Sqrt", case.input(x)), np.sqrt(x))
        self.assert_within(case, case.op("Reciprocal", "x0"), 1 / x, np.abs(x[~np.isnan(x)]) > 8e37)

    def test_powers_that_f32_can_hold(self):
        case = Case(0)
        pairs = [(x, y) for x in (-10, -3, 3, 5, 7, 10, 1.5, 0.75) for y in range(16)]
        pairs += [(x, y) for x in (2, -2, 0.25) for y in range(-70, 70, 3)] + [
            (49, 0.5),
            (9, 1.5),
            (16, -0.25),
            (0.25, -0.5),
        ]
        x, y = np.array([pair for pair in pairs if float(np.float32(pair[0] ** pair[1])) == pair[0] ** pair[1]], "f").T
        self.assert_within(case, case.op("Pow", case.input(x.copy()), case.input(y.copy())), x.astype("d") ** y)

    def test_powers_and_logarithms_at_the_edges(self):
        case = Case(0)
        x = SPECIALS[:, None]
        self.assert_within(case, case.op("Pow", case.input(x), case.input(SPECIALS)), x.astype("d") ** SPECIALS, 100)
        self.assert_within(case, case.op("Log", "x0"), np.log(x), 4)

    def test_sines_of_any_size(self):
        case = Case(0)
        x = np.concatenate([any_floats(case, 3000), case.rng.uniform(-6e5, 6e5, 3000).astype("f")])
        for op, right in [("Sin", np.sin), ("Cos", np.cos)]:
            self.compare(case, case.op(op, case.input(x)), [right(x.astype("d")).astype("f")], 4e-7)

    def test_a_fade_to_silence_is_still_normalised(self):
        case = Case(0)
        loud = case.array([4, 64])
        x, axes = case.input(loud * np.float32(1e-20)), case.ints([1])
        squares = [case.op("Mul", x, x), case.op("Pow", x, case.constant(2, "f"))]
        norms = [case.op("ReduceL2", x, axes), *[case.op("Sqrt", case.op("ReduceSum", each, axes)) for each in squares]]
        outputs = [case.op("LpNormalization", x), *[case.op("Div", x, norm) for norm in norms]]
        self.compare(case, outputs, [loud / np.linalg.norm(loud, axis=1, keepdims=True)] * 4, 1e-4)

    def test_the_logarithm_of_a_tiny_probability_is_finite(self):
        case = Case(0)
        x = np.array([0, -50, -95, -300], "f")
        outputs = [case.op("Log", case.op(op, case.input(x))) for op in ("Sigmoid", "Softmax")]
        self.compare(case, outputs, [-np.logaddexp(0, -x), x])

    def test_a_convolution_keeps_exact_zeros_where_they_matter(self):
        case = Case(0)
        x = np.abs(case.array([1, 32, 24, 24])) * 100
        x[:, :, 6:17, 5:18] = 0
        given, mask = case.input(x), case.input((x > 0).astype("f"))
        positive, ones, learned = map(
            case.constant,
            [np.abs(case.array([32, 32, 3, 3])), np.ones([32, 32, 3, 3], "f"), case.array([32, 32, 3, 3])],
        )
        hidden = case.op("Relu", case.op("Conv", given, learned))
        outputs = [
            case.op("Sqrt", case.op("Conv", given, positive)),
            case.op("Conv", mask, ones),
            case.op("Sign", case.op("Conv", hidden, ones)),
            case.op("Conv", given, learned, pads=[1] * 4),
        ]
        nodes = list(case.nodes)
        expected = self.expected(case, outputs)
        case.nodes += nodes
        for host in hosts().values():
            results = open_session(case.model(*outputs).SerializeToString(), host).run(case.feeds)
            for ours, right in zip(results, expected, strict=True):
                np.testing.assert_array_equal(ours == 0, right == 0)
                np.testing.assert_allclose(ours, right, atol=1e-5 * np.abs(right).max())

    def test_the_phase_of_a_real_signal_as_pytorch_spells_it(self):
        for length in (20, 1030):
            case = Case(length)
            signal = np.concatenate([case.array([1, 6 * length]) - 1, np.zeros([1, length], "f")], 1)
            spectra = case.op("STFT", case.input(signal[..., None]), case.ints(length), "", case.ints(length))
            x, y = (
                case.op("Gather", case.op("Transpose", spectra, perm=[0, 2, 1, 3]), case.ints(i), axis=3)
                for i in (0, 1)
            )
            zero, pi = case.constant(0, "f"), case.constant(np.pi, "f")
            angle = case.op("Atan", case.op("Div", y, x))
            turned = case.op("Where", case.op("Greater", y, zero), case.op("Add", angle, pi), case.op("Sub", angle, pi))
            right = np.angle(np.fft.rfft(signal.astype("d").reshape(1, 7, length)) + 0).swapaxes(1, 2).astype("f")
            self.compare(case, case.op("Where", case.op("Less", x, zero), turned, angle), [right], 1e-3)
