"""Files as their own tools save them are read as those tools read them, or refused by name."""

import io
import itertools
import pickle
import re
import struct

import numpy as np
import pandas as pd
import pytest
import rasterio
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw, ImageFilter
from rasterio.transform import Affine
from scipy import ndimage

import archipel

pytestmark = [
    pytest.mark.filterwarnings("ignore::archipel.MapWarning"),
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
]

PAIR = np.array([[1, 0, 0, 1], [1, 0, 0, 0]], np.uint8)
UTM = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500_000, 0, -30, 5_000_000)}


def land(map, **options):
    return archipel.label(map, **options)[0] > 0


def count(map, **options):
    return archipel.label(map, **options)[1]


def geotiff(path, cells, tags=None, scales=None, offsets=None, **options):
    cells = cells.reshape(-1, *cells.shape[-2:])
    size = dict(zip(("count", "height", "width"), cells.shape, strict=True))
    options = {"driver": "GTiff", "dtype": cells.dtype.name, **UTM, **size, **options}
    with rasterio.open(path, "w", **options) as file:
        file.write(cells)
        file.update_tags(**tags or {})
        if scales:
            file.scales, file.offsets = scales, offsets
    return path


# Pages


@pytest.fixture
def frames(rng):
    frames = np.zeros((5, 20, 30), np.uint8)
    for number, frame in enumerate(frames):
        frame[2:6, 2:9] = 255
        frame[8 + number : 14 + number, 4 * number : 4 * number + 9] = (
            rng.random((6, 9)) < 0.6
        ) * 255
    return frames


STACKS = {
    "ImageJ times": {"imagej": True, "metadata": {"axes": "TYX"}},
    "ImageJ channels": {"imagej": True, "metadata": {"axes": "CYX"}},
    "ImageJ, one directory": {"imagej": True, "truncate": True, "metadata": {"axes": "TYX"}},
    "OME times": {"ome": True, "metadata": {"axes": "TYX"}},
    "OME channels": {"ome": True, "compression": "zlib", "metadata": {"axes": "CYX"}},
    "tifffile times": {"metadata": {"axes": "TYX"}},
    "tifffile, one directory": {"truncate": True, "metadata": {"axes": "CYX"}},
}


@pytest.mark.parametrize("kind", STACKS)
def test_a_film_needs_a_page(tmp_path, frames, kind):
    path = tmp_path / "film.tif"
    tifffile.imwrite(path, frames, **STACKS[kind])
    with pytest.raises(ValueError, match=r"5 pages with page"):
        count(path)
    for page, frame in enumerate(frames, 1):
        assert_array_equal(land(path, page=page), frame > 0)
    with pytest.raises(ValueError, match="has 5"):
        count(path, page=6)
    if "C" in STACKS[kind]["metadata"]["axes"]:
        assert_array_equal(land(path, band=4), frames[3] > 0)


def test_pages_of_different_sizes_need_a_page(tmp_path, frames):
    with tifffile.TiffWriter(tmp_path / "two.tif") as file:
        file.write(frames[0])
        file.write(PAIR)
    with pytest.raises(ValueError, match=r"page 2 .* differs.*page"):
        count(tmp_path / "two.tif")
    assert_array_equal(land(tmp_path / "two.tif", page=2), PAIR)


def test_overviews_and_masks_are_not_pages(tmp_path, frames):
    with tifffile.TiffWriter(tmp_path / "pyramid.tif") as file:
        file.write(frames[0, ::2, ::2], subfiletype=1, metadata=None)
        file.write(frames[0], metadata=None)
        file.write(frames[1] > 0, subfiletype=4, photometric="mask", metadata=None)
    assert_array_equal(land(tmp_path / "pyramid.tif"), (frames[0] > 0) & (frames[1] > 0))


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA"])
@pytest.mark.parametrize(
    "options",
    [{}, {"disposal": 1}, {"disposal": 2}, {"blend": 1}, {"default_image": True}],
    ids=str,
)
def test_frames_of_an_animated_png(tmp_path, frames, mode, options):
    pictures = [Image.fromarray(frame).convert(mode) for frame in frames]
    path = tmp_path / "film.png"
    pictures[0].save(path, save_all=True, append_images=pictures[1:], **options)
    with pytest.raises(ValueError, match="page"):
        count(path)
    with Image.open(path) as film:
        for page in range(len(frames)):
            film.seek(page)
            assert_array_equal(land(path, page=page + 1), np.array(film.convert("L")) > 0)


def test_a_frame_drawn_over_another_lets_it_show(tmp_path):
    pictures = [Image.fromarray(np.dstack([cells * 255] * 4)) for cells in (PAIR, PAIR[::-1])]
    pictures[0].save(tmp_path / "film.png", save_all=True, append_images=pictures[1:], blend=1)
    assert_array_equal(land(tmp_path / "film.png", page=2), PAIR | PAIR[::-1])


def test_images_that_follow_one_another_in_a_pgm(tmp_path, frames):
    path = tmp_path / "film.pgm"
    path.write_bytes(b"".join(b"P5\n30 20\n255\n" + frame.tobytes() for frame in frames))
    with pytest.raises(ValueError, match=r"5 images.*page"):
        count(path)
    assert_array_equal(land(path, page=5), frames[4] > 0)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("saved", [False, True])
def test_axes_of_arrays(tmp_path, rng, order, saved):
    def given(array):
        array = np.asarray(array, order=order)
        if saved:
            np.save(tmp_path / "map.npy", array)
        return tmp_path / "map.npy" if saved else array

    cells = rng.integers(2, size=(6, 7, 9, 3), dtype=np.int16)
    flat = cells[0, :, :, 0]
    for array in (flat[None], flat[..., None], flat[None, None], flat[:, None]):
        assert_array_equal(land(given(array)), flat)
    for array in (cells[0], cells[0].transpose(2, 0, 1)):
        with pytest.raises(ValueError, match=r"colour.*band.*volume"):
            count(given(array))
        assert_array_equal(land(given(array), band=2), cells[0, :, :, 1])
    assert_array_equal(land(given(cells[..., 0]), page=5), cells[4, :, :, 0])
    assert_array_equal(land(given(cells), page=6, band=3), cells[5, :, :, 2])
    with pytest.raises(ValueError, match=r"\(6, 7, 9, 3\)"):
        count(given(cells))
    with pytest.raises(ValueError, match="volume"):
        count(given(flat), volume=True)


# Volumes


@pytest.fixture
def volume(rng):
    return (rng.random((70, 9, 131)) < 0.3) * rng.integers(1, 3, (70, 9, 131), dtype=np.uint16)


def check_volume(map, cells, **options):
    assert_array_equal(archipel.label(map, **options)[0], archipel.label(cells, volume=True)[0])


@pytest.mark.parametrize("dtype", ["u1", ">i2", "f4", "u8"])
def test_volumes_in_any_layout(tmp_path, volume, dtype):
    assert_array_equal(land(volume), volume > 0)
    for axes in itertools.permutations(range(3)):
        stored = np.ascontiguousarray(volume.transpose(axes), dtype).transpose(np.argsort(axes))
        check_volume(stored, volume)
        check_volume(stored[::-1, ::2, 1:], volume[::-1, ::2, 1:].copy())
        check_volume(np.ma.array(volume, mask=stored == 1), volume * (volume != 1))
    for order in "CF":
        np.save(tmp_path / "a.npy", np.asarray(volume, dtype, order))
        check_volume(tmp_path / "a.npy", volume)
        for axis in (0, 1, 3):
            channels = np.stack([0 * volume, volume], axis)
            np.save(tmp_path / "a.npy", np.asarray(channels, dtype, order))
            check_volume(tmp_path / "a.npy", volume, band=2)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metadata": None, "compression": "zlib", "tile": (16, 32), "byteorder": ">"},
        {"imagej": True, "metadata": {"axes": "ZYX"}},
        {"imagej": True, "truncate": True, "byteorder": ">", "metadata": {"axes": "ZYX"}},
        {"ome": True, "metadata": {"axes": "ZYX"}},
    ],
    ids=str,
)
def test_stacks_of_planes(tmp_path, volume, options):
    tifffile.imwrite(tmp_path / "a.tif", volume, **options)
    check_volume(tmp_path / "a.tif", volume)
    assert_array_equal(land(tmp_path / "a.tif", page=70), volume[-1] > 0)


def test_other_pages_are_planes_on_request(tmp_path, volume, frames):
    path = tmp_path / "a.tif"
    for kind in STACKS.values():
        tifffile.imwrite(path, volume, **kind)
        check_volume(path, volume, volume=True)
    for axes, options in [("ZCYX", {"imagej": True, "truncate": True}), ("CZYX", {"ome": True})]:
        channels = np.stack([0 * volume, volume], axes.index("C"))
        tifffile.imwrite(path, channels, metadata={"axes": axes}, **options)
        with pytest.raises(ValueError, match="band"):
            count(path, volume=True)
        check_volume(path, volume, band=2)
    tifffile.imwrite(path, volume[:4], photometric="rgb", planarconfig="separate")
    check_volume(path, volume[:4], volume=True)
    first, *others = map(Image.fromarray, frames)
    first.save(tmp_path / "a.png", save_all=True, append_images=others)
    check_volume(tmp_path / "a.png", frames, volume=True)


def test_a_stack_of_many_planes(tmp_path, rng):
    cells = (rng.random((10_100, 2, 5)) < 0.4).astype("u1")
    tifffile.imwrite(tmp_path / "a.tif", cells)
    check_volume(tmp_path / "a.tif", cells)


def test_the_spacing_of_planes(tmp_path):
    for options in (imagej("um", spacing=3), ome(X=0.25, Y=0.5, Z=3000, ZUnit="nm")):
        options["metadata"]["axes"] = "ZYX"
        cells = np.pad(np.ones((2, 1, 1), "u1"), 2)
        tifffile.imwrite(tmp_path / "a.tif", cells, **options)
        assert archipel.islands(tmp_path / "a.tif")["volume"].tolist() == [0.75]


# Calibration


def ome(**sizes):
    return {"ome": True, "metadata": {f"PhysicalSize{key}": size for key, size in sizes.items()}}


def imagej(unit, resolution=(4, 2), **more):
    return {"imagej": True, "resolution": resolution, "metadata": {"unit": unit, **more}}


@pytest.mark.parametrize(
    ("options", "gap", "area", "unit"),
    [
        *[(imagej(name), 0.75, 0.25, "µm") for name in ("um", "micron", "\\u00B5m", "microns")],
        (imagej("nm", (0.1, 0.1)), 30, 200, "nm"),
        (imagej("mm", (4, 0.002), yunit="um"), 0.75, 0.25, "mm"),
        (imagej("pixel", (1, 1)), 2, 2, "steps"),
        (imagej("inch", (72, 72)), 2, 2, "steps"),
        (ome(X=0.25, Y=0.5), 0.75, 0.25, "µm"),
        (ome(X=250, XUnit="nm", Y=0.5, YUnit="µm"), 750, 250_000, "nm"),
        (ome(), 2, 2, "steps"),
        ({"resolution": (300, 300), "resolutionunit": "inch"}, 2, 2, "steps"),
    ],
)
def test_pixel_size(tmp_path, options, gap, area, unit):
    tifffile.imwrite(tmp_path / "cells.tif", PAIR, **options)
    found = archipel.bridge(tmp_path / "cells.tif")
    assert (found.length, found.unit) == (pytest.approx(gap), unit)
    assert archipel.islands(tmp_path / "cells.tif")["area"][0] == pytest.approx(area)
    assert archipel.bridge(tmp_path / "cells.tif", cell_size=10).length == 30


# Scale and nodata


def test_land_sees_scaled_values(tmp_path):
    stored = np.array([[[8000, 1200, -3000, 3000]], [[1, 2, 3, -3000]]], np.int16)
    path = geotiff(tmp_path / "a.tif", stored, None, (1e-4, 0.1), (0, -0.2), nodata=-3000)
    assert land(path, band=1, land="..0.3").tolist() == [[False, True, False, True]]
    assert land(path, band=2, land="0.1").tolist() == [[False, False, True, False]]
    with pytest.raises(ValueError, match="fractional"):
        count(path, band=1)
    png = geotiff(tmp_path / "a.png", PAIR * 200, None, (0.5,), (-10,), driver="PNG")
    assert_array_equal(land(png, land="90"), PAIR)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(
    ("tag", "stored"),
    [
        *[(tag, np.finfo("f4").min) for tag in ("-3.40282e+38", "-3.4e38", "-3.4028235e+38")],
        ("-3.40282e+38", -3.40282e38),
        ("9.96921e+36", 9.969209968386869e36),
        ("-9999.9", np.float32(-9999.9)),
        ("-1.#INF", -np.inf),
    ],
)
def test_nodata_stated_with_few_digits(tmp_path, dtype, tag, stored):
    cells = np.array([[1, stored, 0, 1]], dtype)
    tifffile.imwrite(tmp_path / "a.tif", cells, extratags=[(42113, "s", 0, tag)])
    assert land(tmp_path / "a.tif", land="..-1,1..").tolist() == [[True, False, False, True]]
    assert count(tmp_path / "a.tif") == 2


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.ppm"])
def test_each_band_has_its_own_entry_in_aux_xml(tmp_path, name):
    Image.fromarray(np.dstack([[[1, 2, 3]]] * 3).astype("u1")).save(tmp_path / name)
    entry = '<PAMRasterBand band="{0}"><NoDataValue>{0}.0E+00</NoDataValue></PAMRasterBand>'
    text = f"<PAMDataset>{entry.format(3)}{entry.format(2)}</PAMDataset>"
    (tmp_path / f"{name}.aux.xml").write_text(text)
    for band in (1, 2, 3):
        assert land(tmp_path / name, band=band).tolist() == [[True, band != 2, band != 3]]


@pytest.mark.parametrize("options", [{}, {"interleave": "band"}, {"driver": "PNG"}], ids=str)
def test_nodata_values_mask_a_cell_that_has_them_all(tmp_path, options):
    cells = np.array([[[9, 9, 1]], [[8, 1, 8]], [[7, 7, 7]]], np.uint8)
    path = geotiff(tmp_path / "a.img", cells, {"NODATA_VALUES": "9 8 7"}, **options)
    for band in (None, 1, 3):
        assert land(path, band=band).tolist() == [[False, True, True]]


# Pictures


def discs(size=96, scale=1, fill=255, ground=0, mode="L"):
    picture = Image.new(mode, (2 * size * scale, size * scale), ground)
    for left in (0.15, 1.15):
        box = np.array([left, 0.2, left + 0.62, 0.82]) * size * scale
        ImageDraw.Draw(picture).ellipse(box.tolist(), fill)
    return picture


def jpeg(picture, quality):
    picture.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


SOFT = {
    **{f"JPEG {q}": lambda q=q: jpeg(discs(), q) for q in (30, 75, 95, 100)},
    "large JPEG": lambda: jpeg(discs(700), 85),
    "JPEG in colour": lambda: jpeg(discs(fill="#20c040", ground="black", mode="RGB"), 80),
    "bilinear": lambda: discs(40).resize((300, 150), Image.Resampling.BILINEAR),
    "Lanczos": lambda: discs(40).resize((1700, 850), Image.Resampling.LANCZOS),
    "halved": lambda: discs(48, 2).reduce(2),
    "anti-aliased": lambda: discs(32, 8).reduce(8),
    "blurred": lambda: discs(200).filter(ImageFilter.GaussianBlur(3)),
    "grey as RGB": lambda: discs(64, 4).reduce(4).convert("RGB"),
    "palette": lambda: discs(64, 4).reduce(4).convert("RGB").quantize(16),
    "16 bits": lambda: Image.fromarray(np.array(discs(64, 4).reduce(4), np.uint16) * 257),
    "up to 100": lambda: discs(64, 4, 100).reduce(4),
}


def advice(error):
    """The first options that a message suggests."""
    band, spec = re.search(r"(?:band=(\d) )?land=\W?([\d.,]*[\d.])", str(error.value)).groups()
    return {"land": spec, "band": band and int(band)}


@pytest.mark.parametrize("kind", SOFT)
def test_soft_edges_need_the_land_that_is_suggested(tmp_path, kind):
    picture = SOFT[kind]()
    picture.save(tmp_path / "mask.png")
    maps = [tmp_path / "mask.png"]
    if picture.mode in ("L", "I;16"):
        maps += [np.array(picture), np.array(picture, "f4", order="F")]
    for map in maps:
        for measure in (archipel.label, archipel.distance):
            with pytest.raises(ValueError, match="soft edges") as error:
                measure(map)
        assert count(map, **advice(error)) == 2


def test_fractions_get_the_threshold_of_their_own_scale():
    blurred = ndimage.gaussian_filter(np.array(discs(600), float), 2)
    for top, spec in [(255, "128.."), (1, "0.5..")]:
        with pytest.raises(ValueError, match="land") as error:
            count(blurred / 255 * top)
        assert advice(error)["land"] == spec


def test_classes_labels_and_terrain_are_not_soft_edges(rng):
    field = ndimage.gaussian_filter(rng.normal(size=(300, 400)), 4)
    field = (field - field.min()) / np.ptp(field)
    noise = rng.random(field.shape)
    codes = np.array([10, 11, 12, 20, 30, 40, 50, 60, 100, 130, 190, 200, 201, 202, 210])
    cover = codes[np.clip(field * 25 - 5 + 2 * noise, 0, 14).astype(int)]
    maps = [
        cover,
        np.where(field < 0.4, 255, cover),
        np.where(field < 0.5, 255, rng.integers(20, size=field.shape)),
        *[ndimage.label(noise < share)[0] for share in (0.05, 0.4, 0.6)],
        ndimage.label(field > 0.55)[0],
        (field * 255).astype("u1"),
        np.maximum(field * 2000 - 1000, 0).astype("i2"),
        rng.integers(256, size=field.shape) * (field > 0.5),
        rng.choice([0, 1, 254, 255], field.shape),
        rng.choice([0, 64, 128, 192, 255], field.shape, p=[0.45, 0.04, 0.03, 0.03, 0.45]),
        *[rng.integers(256, size=(8, 9)) * (rng.random((8, 9)) < 0.5) for _ in range(300)],
    ]
    for map in maps:
        assert_array_equal(land(map), map > 0)


@pytest.mark.parametrize(("dtype", "fill", "spec"), [("i1", -1, "0.."), ("f4", -9999, "1..")])
def test_negative_values_need_land(dtype, fill, spec):
    cells = np.array([[fill, 0, fill, 4]], dtype)
    for measure in (archipel.label, archipel.distance):
        for map in (cells, cells[:, :2]):
            with pytest.raises(ValueError, match="negative") as error:
                measure(map)
            assert advice(error)["land"] == spec
    assert count(np.ma.masked_less(cells, 0)) == 1


def test_the_values_present_are_listed_when_none_is_land(tmp_path):
    Image.fromarray(np.dstack([PAIR * 254] * 3)).save(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("#..#\n#..#\n")
    for map, spec, listed in [
        (np.array([[41, 0, 42], [41, np.nan, 77]]), 4, "holds 0, 41, 42, 77, nodata"),
        (np.arange(100).reshape(10, 10), 200, "from 0 to 99"),
        (PAIR > 0, 255, "only 0 and 1"),
        (tmp_path / "a.png", "#ffffff", "#000000, #fefefe"),
        (tmp_path / "a.txt", "x", "'#', '.'"),
    ]:
        with pytest.warns(archipel.MapWarning, match=listed):
            assert count(map, land=spec) == 0


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_black_on_a_clear_ground_is_land(tmp_path, name, mode):
    def read(grey, alpha):
        Image.fromarray(np.dstack([grey, alpha]).astype("u1")).convert(mode).save(tmp_path / name)
        return land(tmp_path / name)

    soft = np.array(discs(24, 4).resize((96, 48), Image.Resampling.LANCZOS))
    assert_array_equal(read(0 * PAIR, 255 * PAIR), PAIR)
    assert_array_equal(read(255 * (1 - PAIR), 90 * PAIR), PAIR)
    assert_array_equal(read(0 * soft, soft), soft > 127)
    assert not read(0 * PAIR, 0 * PAIR + 255).any()
    assert_array_equal(read(255 * PAIR, [[255, 255, 0, 255]] * 2), PAIR)


def test_black_on_a_clear_ground_in_a_palette(tmp_path):
    for indices, palette, alphas in [
        (1 - PAIR, [0, 0, 0, 255, 255, 255], [255, 0]),
        (np.array([[0, 2, 3, 1], [1, 3, 2, 2]], "u1"), [0] * 12, [255, 200, 0, 20]),
    ]:
        picture = Image.fromarray(indices)
        picture.putpalette(palette)
        picture.save(tmp_path / "a.png", transparency=bytes(alphas))
        assert_array_equal(land(tmp_path / "a.png"), PAIR)


@pytest.mark.parametrize("cells", [PAIR > 0, PAIR * 255, PAIR.astype("u2") * 65535])
def test_colours_where_white_is_zero(tmp_path, cells):
    tifffile.imwrite(tmp_path / "a.tif", cells, photometric="miniswhite")
    assert_array_equal(land(tmp_path / "a.tif", land="#ffffff"), 1 - PAIR)
    assert_array_equal(land(tmp_path / "a.tif", land="#000000"), PAIR)


# Robots' maps

ROOM = np.array([[254, 254, 0, 254], [254, 205, 205, 255], [250, 150, 10, 254]], np.uint8)
FREE = ROOM >= 250


def robot(tmp_path, image="room.pgm", name="room.yaml", picture=None, **keys):
    (picture or Image.fromarray(ROOM)).save(tmp_path / image.rsplit("/", 1)[-1])
    usual = {"resolution": "0.05 # m", "origin": "[-1.0, -2.0, 0.0]", "free_thresh": 0.196}
    keys = {"image": image, **usual, "occupied_thresh": 0.65, **keys}
    (tmp_path / name).write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return tmp_path / name, tmp_path / image.rsplit("/", 1)[-1]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"free_thresh": 0.25, "mode": "trinary"},
        {"name": "other.yml"},
        {"image": "/home/robot/maps/room.pgm"},
        {"origin": "\n- -1.0\n- -2.0\n- -nan"},
        {"image": "room.png", "picture": Image.fromarray(ROOM).convert("RGBA")},
        {"negate": "true", "picture": Image.fromarray(255 - ROOM)},
        {"mode": "raw", "picture": Image.fromarray(np.where(FREE, 0, 100).astype("u1"))},
    ],
    ids=lambda options: " ".join(options),
)
def test_a_robot_drives_on_free_cells(tmp_path, options):
    for path in robot(tmp_path, **options):
        assert_array_equal(land(path), FREE)
        table = archipel.islands(path)
        assert archipel.bridge(path).unit == "m"
        assert_allclose(table["area"], [0.01, 0.0075])
        assert_allclose([table["centroid_x"][1], table["centroid_y"][1]], [-0.825, -1.925])


def test_a_robot_s_map_may_be_turned_or_given_other_land(tmp_path):
    path, picture = robot(tmp_path, origin=f"[0, 0, {np.pi / 2}]")
    table = archipel.islands(path)
    assert_allclose([table["centroid_x"][1], table["centroid_y"][1]], [-0.075, 0.175])
    assert_array_equal(land(picture, land="205,250.."), ROOM >= 205)
    Image.fromarray(ROOM).save(tmp_path / "unrelated.pgm")
    assert archipel.bridge(tmp_path / "unrelated.pgm", land="250..").unit == "steps"
    with pytest.raises(ValueError, match="resolution must be"):
        count(robot(tmp_path, resolution="fine")[0])


# Tables of cells


TABLES = {
    "pandas": lambda table: table.to_csv(),
    "shuffled": lambda table: table.sample(frac=1, random_state=1).to_csv(index=False),
    "xarray": lambda table: table.assign(band=1, spatial_ref=0)[
        ["band", "y", "x", "spatial_ref", "value"]
    ].to_csv(index=False),
    "R": lambda table: table.rename(index=str).to_csv(sep=" ", index_label=False, quoting=2),
    "a spreadsheet": lambda table: (
        "Cover;;\n" + table.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False)
    ),
    "GDAL": lambda table: table.to_csv(sep=" ", header=False, index=False),
    "NumPy": lambda table: "# " + table.to_csv(sep=" ", index=False, float_format="%.18e"),
    "land alone": lambda table: table[table.value > 0].to_csv(index=False, header=False),
    "no values": lambda table: table[table.value > 0][["x", "y"]].to_csv(index=False),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_of_cells_is_the_grid_that_it_lists(tmp_path, rng, kind):
    cells = (rng.random((13, 17)) < 0.4).astype("u1")
    cells[0, 0] = cells[-1, -1] = 1
    rows, cols = np.indices(cells.shape).reshape(2, -1)
    table = pd.DataFrame({"x": 500_015.0 + 30 * cols, "y": 4_999_985.0 - 30 * rows})
    (tmp_path / "cells.csv").write_text(TABLES[kind](table.assign(value=cells.ravel())))
    found, expected = map(
        archipel.islands, (tmp_path / "cells.csv", geotiff(tmp_path / "a.tif", cells))
    )
    for column in expected:
        assert_allclose(found[column], expected[column], err_msg=column)


def test_tables_in_degrees_in_indices_and_off_any_grid(tmp_path):
    path = tmp_path / "cells.csv"
    lines = [
        f"{50 + row / 120:.4f},{col / 120:.4f},{int(col in (0, 599))}"
        for row in range(3)
        for col in range(600)
    ]
    path.write_text("\n".join(["lat,lon,forest", *lines]))
    assert archipel.bridge(path).length == pytest.approx(357_680, rel=1e-3)
    path.write_text("row,col,value\n0,0,1\n1,0,1\n0,3,1\n")
    assert_array_equal(land(path), PAIR)
    for text, cause in [
        ("x,y,value\n0,0,1\n1,0,1\n2.5,0,1\n4.1,0,1\n", "not evenly spaced"),
        ("x,y,value\n0,0,1\n1,1,1\n1e6,1e6,1\n", "no grid"),
        ("x,y,value\n0,0,1\n1,0,1\n1,0,2\n", "two values"),
        ("x,y,a,b\n0,0,1,0\n1,0,1,0\n", "band"),
        ("x,y,value\n#REF!,0,1\n1,0,1\n2,0,1\n", "line 2.*#REF!"),
        ("x,y,value\n0,0,1\n1,0,wood\n", "line 3"),
    ]:
        path.write_text(text)
        with pytest.raises(ValueError, match=cause):
            count(path)


# Refusals


def pickled_npy():
    np.save(file := io.BytesIO(), np.array({"masks": PAIR}))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.tmx", b'<?xml version="1.0"?>\n<map version="1.10" width="3">', "Tiled.*CSV"),
        ("a.tmj", b'{ "compressionlevel":-1,\n "layers":[{"data":[1, 0]}]}', "Tiled.*CSV"),
        ("a.grd", b"[general]\ncreator=R package 'raster'\n", r"R \(\.grd\).*writeRaster"),
        ("a.gri", bytes(64), r"R \(\.grd\)"),
        ("a.img", b"EHFA_HEADER_TAG\0", "ERDAS.*gdal_translate"),
        ("a.nc", b"CDF\x05\0", "NetCDF.*xarray"),
        ("a.nc", b"\x89HDF\r\n", "NetCDF.*xarray"),
        ("a.shp", struct.pack(">i", 9994) + bytes(96), "shapefile.*gdal_rasterize"),
        ("a.json", b'{"type": "Polygon", "coordinates": [[[1, 0], [0, 1]]]}', "GeoJSON"),
        ("a.npy", pickled_npy(), "pickled.*allow_pickle"),
        ("a.npy", pickle.dumps(PAIR), "pickle.*numpy.save"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_formats_are_named_with_the_way_to_convert_them(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=words):
        count(tmp_path / name)


@pytest.mark.parametrize(("rows", "cols"), [(2**31 - 1, 1), (2**28, 8), (2**20, 2**20)])
def test_a_tiny_sparse_tiff_cannot_claim_a_great_size(tmp_path, rows, cols):
    tags = {256: cols, 257: rows, 258: 8, 259: 1, 262: 1, 273: 0, 277: 1, 278: rows, 279: 0}
    entries = b"".join(struct.pack("<HHII", code, 4, 1, value) for code, value in tags.items())
    (tmp_path / "a.tif").write_bytes(b"II*\0" + struct.pack("<IH", 8, 9) + entries + bytes(4))
    with pytest.raises((ValueError, MemoryError), match="holds nothing"):
        count(tmp_path / "a.tif")
