"""The 8-bit kernels against NumPy. `make sanitize` runs this file."""

import ctypes
import itertools
import subprocess
from pathlib import Path

import numpy as np
import pytest

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Layout
from bilstm_parser.runtime.layers.lstm import add_layer
from bilstm_parser.runtime.layers.quantized import QuantizableInputs, Quantized, product
from bilstm_parser.runtime.layers.reading import Reading

SOURCES = Path(__file__).parents[2] / "bilstm_parser" / "native"
ODD_VALUES = [np.nan, np.inf, -np.inf, 3e38, -1e19, 1e-22, 1e-40]


def floats(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def zeros(*shape):
    return np.zeros(shape, np.float32)


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 7, 17), (64, 128, 32), (131, 250, 500)])
def test_the_product_is_close_to_float32(kernels, shape):
    random, (count, depth, columns) = np.random.default_rng(0), shape
    inputs = floats(random, count, depth) * np.exp(5 * floats(random, count, 1))
    matrix = floats(random, depth, columns) * np.exp(5 * floats(random, columns))
    found = product(inputs, Quantized(matrix))
    size = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(matrix, axis=0)) / depth**0.5
    errors = (found - inputs @ matrix) / size
    assert abs(errors).max() < 0.08 and (errors**2).mean() ** 0.5 < 0.015
    alone = [product(row[None], Quantized(matrix))[0] for row in inputs[:5]]
    np.testing.assert_array_equal(alone, found[:5])


def test_the_bias_is_added_before_rectifying(kernels):
    random = np.random.default_rng(0)
    inputs, bias = floats(random, 37, 40), floats(random, 21)
    matrix = Quantized(floats(random, 40, 21))
    expected = product(inputs, matrix) + bias
    np.testing.assert_allclose(product(inputs, matrix, bias), expected, atol=1e-5)
    np.testing.assert_allclose(product(inputs, matrix, bias, True), expected.clip(0), atol=1e-5)


def test_no_sum_overflows_where_inputs_and_weights_are_alike(kernels):
    """Such pairs reach the bound of Cauchy and Schwarz."""
    random = np.random.default_rng(0)
    signs = np.array(list(itertools.product([-1, 0, 1], repeat=4)), np.float32)
    sparse = floats(random, 200, 256) * (random.random((200, 256)) < random.random((200, 1)))
    for rows in (np.tile(signs, 64), sparse, np.sign(sparse), abs(np.sign(sparse))):
        inputs, sizes = np.vstack([rows, -rows]), np.linalg.norm(rows, axis=1)
        errors = product(inputs, Quantized(rows.T.copy())) - inputs @ rows.T
        assert (abs(errors) <= 0.03 * np.outer(np.tile(sizes, 2), sizes) + 1e-9).all()


@pytest.mark.parametrize("odd", ODD_VALUES)
def test_an_odd_row_does_not_reach_the_others(kernels, odd):
    random = np.random.default_rng(0)
    inputs, matrix = floats(random, 5, 9), Quantized(floats(random, 9, 20))
    expected = product(inputs, matrix)
    inputs[0] = odd
    np.testing.assert_array_equal(product(inputs, matrix)[1:], expected[1:])


@pytest.mark.parametrize("seed", range(12))
def test_the_lstm_is_close_to_float32(kernels, seed):
    random = np.random.default_rng(seed)
    layout = Layout(random.integers(1, 9, random.choice([1, 5, 32, 70])))
    depth, width, gates = random.integers(1, 70), random.integers(1, 40), 3 + seed % 2
    shared = seed % 3 == 0
    sources = random.integers(2, size=layout.size) if shared else random.permutation(layout.size)
    inputs = floats(random, sources.max() + 1, depth)
    exact = {
        "lstm.matrix": floats(random, depth, gates * width) / int(depth) ** 0.5,
        "lstm.recurrent": floats(random, width, gates * width) / int(width) ** 0.5,
        "lstm.bias": floats(random, gates * width),
    }
    rounded = exact | {name: Quantized(exact[name]) for name in ("lstm.matrix", "lstm.recurrent")}
    expected, found = np.ones((2, layout.size, 2 * width), np.float32)
    reading = Reading(layout, root_last=seed % 4 == 0)
    add_layer(exact, ("lstm", "lstm"), inputs, sources, reading, expected)
    add_layer(rounded, ("lstm", "lstm"), inputs, sources, reading, found)
    assert (expected != 1).all()
    assert abs(found - expected).max() < 0.04 and abs(found - expected).mean() < 0.003


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 7, 17), (5, 65, 33), (37, 250, 100)])
def test_each_kernel_gives_the_sums_of_the_portable_one(kernels, shape):
    random, (count, depth, columns) = np.random.default_rng(0), shape
    inputs = QuantizableInputs(floats(random, count, depth))  # so both get the same bytes
    matrix = Quantized(floats(random, depth, columns))
    found = product(inputs, matrix)
    native.use_kernels("portable")
    np.testing.assert_array_equal(found, product(inputs, matrix))


def test_all_vector_kernels_give_the_same_outputs():
    random, before = np.random.default_rng(0), native.kernels()
    layout, width = Layout(random.integers(1, 9, 50)), 37
    shapes = {"lstm.matrix": (2 * width, 3 * width), "lstm.recurrent": (width, 3 * width)}
    weights = {name: Quantized(floats(random, *shape)) for name, shape in shapes.items()}
    weights["lstm.bias"], inputs = floats(random, 3 * width), floats(random, layout.size, 2 * width)
    found = []
    for _ in filter(native.use_kernels, ["avx2", "avx512", "avx512-vnni", "amx"]):
        own, sources = inputs.copy(), np.arange(layout.size)
        add_layer(weights, ("lstm", "lstm"), own, sources, Reading(layout, False), own)
        found.append(product(own, weights["lstm.matrix"]).tobytes())
    native.use_kernels(before)
    if len(found) < 2:
        pytest.skip("this processor has one set of vector kernels at most")
    assert len(set(found)) == 1


def test_any_steps_and_values_write_only_their_own_outputs(kernels):
    random = np.random.default_rng(0)

    def with_odd_values(*shape):
        odd = random.choice(np.float32(ODD_VALUES), shape)
        return np.where(random.random(shape) < 0.02, odd, floats(random, *shape))

    for _ in range(100):
        count, depth, width = random.integers(1, 40, 3)
        gates, inputs = random.integers(3, 5) * width, with_odd_values(count, depth)
        steps = random.integers(NONE, count, (random.integers(4), random.integers(70)))
        with np.errstate(all="ignore"):
            matrices = [Quantized(with_odd_values(rows, gates)).parts for rows in (depth, width)]
        outputs, bias = zeros(count, 2 * width), with_odd_values(gates)
        rows = QuantizableInputs(inputs).quantized
        native.int8_lstm(rows, np.arange(count), steps, *matrices, bias, outputs, True)
        assert not outputs[:, :width].any()
        assert not outputs[np.setdiff1d(np.arange(count), steps)].any()


def int8_zeros(*shape):
    return QuantizableInputs(zeros(*shape)).quantized


def tiny_lstm(**changes):
    parts = Quantized(zeros(1, 3)).parts
    arguments = {"inputs": int8_zeros(1, 1), "sources": np.array([0]), "steps": np.array([[0]])}
    arguments |= {"matrix": parts, "recurrent": parts, "bias": zeros(3), "outputs": zeros(1, 2)}
    native.int8_lstm(*(arguments | changes).values(), False)


@pytest.mark.parametrize(
    "call",
    [
        lambda: product(zeros(2, 65), Quantized(zeros(4, 3))),
        lambda: product(zeros(2, 4), Quantized(zeros(4, 3)), zeros(4)),
        lambda: native.int8_product(
            int8_zeros(2, 4), Quantized(zeros(4, 3)).parts, zeros(33), False, zeros(2, 33)
        ),
        lambda: tiny_lstm(sources=np.array([1])),
        lambda: tiny_lstm(sources=np.array([0, 0])),
        lambda: tiny_lstm(steps=np.array([[1]])),
        lambda: tiny_lstm(steps=np.array([[-2]])),
        lambda: tiny_lstm(matrix=None),
        lambda: tiny_lstm(recurrent=()),
        lambda: tiny_lstm(bias=zeros(5)),
        lambda: tiny_lstm(inputs=int8_zeros(1, 65)),
        lambda: tiny_lstm(inputs=(*int8_zeros(1, 1)[:2], 65)),
        lambda: native.quantize_rows(zeros(2, 4), *int8_zeros(1, 4)[:2]),
        lambda: native.quantize_rows(zeros(1, 65), *int8_zeros(1, 4)[:2]),
    ],
)
def test_wrong_arrays_are_refused(call):
    with pytest.raises(ValueError):
        call()
    tiny_lstm()


def test_the_vnni_kernel_gives_exact_sums_on_any_processor(tmp_path):
    """SIMDe (Debian's libsimde-dev) stands in for the instructions."""
    if not Path("/usr/include/simde").is_dir():
        pytest.skip("SIMDe is not installed")
    (tmp_path / "immintrin.h").write_text(
        "#define SIMDE_NO_NATIVE\n#define SIMDE_ENABLE_NATIVE_ALIASES\n"
        "#include <simde/x86/avx512.h>\n#define target(instructions) unused\n"
    )
    (tmp_path / "caller.c").write_text("""
        #include "int8_vnni.c"
        void multiply(Size count, Size depth, Size breadth, const int8_t *panels,
                      const int32_t *offsets, uint8_t *bytes, int32_t *sums) {
            Int8Matrix matrix = {depth, breadth, depth, breadth, panels, .offsets = offsets};
            multiply_vnni(&(Int8Block){&matrix, .bytes = bytes, .sums = sums}, count);
        }
    """)
    library, folders = tmp_path / "vnni.so", [f"-I{tmp_path}", f"-I{SOURCES}"]
    flags = ["-shared", "-fPIC", "-Wno-psabi", "-DHAVE_X86_KERNELS=1", *folders]
    subprocess.run(["cc", *flags, tmp_path / "caller.c", "-o", library], check=True)
    multiply, random = ctypes.CDLL(str(library)).multiply, np.random.default_rng(0)
    for count, depth, breadth in [(1, 64, 32), (9, 128, 96), (32, 256, 64)]:
        panels, _, offsets, _ = Quantized(floats(random, depth, breadth)).parts
        rows = random.integers(256, size=(32, depth), dtype=np.uint8)
        sums, sizes = np.zeros((32, breadth), "i"), map(ctypes.c_ssize_t, (count, depth, breadth))
        multiply(*sizes, panels.ctypes, offsets.ctypes, rows.ctypes, sums.ctypes)
        weights = panels.reshape(-1, depth // 4, 16, 4).transpose(1, 3, 0, 2).reshape(depth, -1)
        np.testing.assert_array_equal(sums[:count], (rows[:count].astype(int) - 128) @ weights)
