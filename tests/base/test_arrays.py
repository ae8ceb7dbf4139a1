import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from PIL import Image

from regionkit._base.arrays import as_array, as_buffer


@given(hnp.arrays(hnp.integer_dtypes() | hnp.unsigned_integer_dtypes(), hnp.array_shapes()))
def test_any_layout_becomes_a_plain_buffer(array):
    unaligned = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    for view in array, array.T, array[::-1], unaligned:
        buffer = as_buffer(as_array(view, "x"))
        assert buffer.flags.c_contiguous
        assert buffer.flags.aligned
        assert buffer.dtype.isnative
        assert buffer.tolist() == view.tolist()


@given(st.data(), st.sampled_from(["u1", "i2", "f4", "i8"]), hnp.array_shapes(max_side=40))
def test_any_view_is_packed_in_order(simd_target, data, dtype, shape):
    array = np.arange(np.prod(shape)).astype(dtype).reshape(shape)
    steps = st.sampled_from([1, 1, -1, 2, 3, 4, -5])
    view = array[tuple(slice(None, None, data.draw(steps)) for _ in shape)]
    view = view.transpose(data.draw(st.permutations(range(len(shape)))))
    assert as_buffer(view).flags.c_contiguous
    assert as_buffer(view).tobytes() == view.tobytes()


def test_a_plain_array_is_not_copied():
    array = np.zeros((3, 4), np.int32)
    assert as_buffer(as_array(array, "x")) is array


def test_one_bit_images_become_bytes():
    image = Image.fromarray(np.array([[True, False]]))
    assert (as_buffer(as_array(image, "x")) != 0).tolist() == [[True, False]]


def test_torch_tensors_are_shared_or_converted():
    torch = pytest.importorskip("torch")
    tensor = torch.arange(4)
    assert np.shares_memory(as_array(tensor, "x"), tensor.numpy())
    for dtype in torch.bfloat16, torch.float16, torch.float64:
        assert as_array(torch.ones(2, dtype=dtype, requires_grad=True), "x").tolist() == [1, 1]


def test_a_device_tensor_is_asked_for_a_host_copy():
    class OnDevice:
        def __array__(self, *args, **kwargs):
            raise TypeError("no implicit copies")

        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, *, dl_device, **options):
            assert dl_device == (1, 0)
            return np.arange(3).__dlpack__(**options)

    assert as_array(OnDevice(), "x").tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "value", [None, "text", [1j], [[1], [1, 2]], np.ma.array([1, 2], mask=[True, False])]
)
def test_other_things_are_refused_by_name(value):
    with pytest.raises(TypeError, match=r"^pred "):
        as_array(value, "pred")


def test_an_array_that_is_sharded_over_devices_converts_itself():
    class Sharded:
        def __array__(self, *args, **kwargs):
            return np.arange(3)

        def __dlpack__(self, **options):
            raise BufferError("only for unsharded arrays")

        __dlpack_device__ = __dlpack__

    assert as_array(Sharded(), "x").tolist() == [0, 1, 2]
