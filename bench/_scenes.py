"""Images with known objects at many scales: mosaics, scattered shapes and printed pages.

The built-in ranking is fitted on seeds from 1000 up, and the benchmarks use seeds below that.
"""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont


def resized(scene, width, height):
    photo, boxes = scene
    scale = np.tile(np.divide((width, height), photo.shape[1::-1]), 2)
    picture = Image.fromarray(photo).resize((width, height), Image.Resampling.LANCZOS)
    return np.asarray(picture), boxes * scale


def transposed(photo, boxes):
    return photo.swapaxes(0, 1), boxes[:, [1, 0, 3, 2]]


def mosaic(scenes, across, width):
    """A square grid of the first photos, each resized to `width` by three quarters of that."""
    height = width * 3 // 4
    canvas, objects = np.zeros((across * height, across * width, 3), np.uint8), []
    for at in range(across**2):
        x, y = at % across * width, at // across * height
        photo, boxes = resized(scenes[at % len(scenes)], width, height)
        canvas[y : y + height, x : x + width] = photo
        objects.append(boxes + np.tile((x, y), 2))
    return canvas, np.concatenate(objects)


def scattered(photos, seed):
    """Many alike shapes, loose or in rows, as in a view from above, on a shelf or on a slide."""
    rng = np.random.default_rng(seed)
    size = rng.integers(350, 1100, 2)
    canvas, objects = _ground(photos, size, rng), []
    is_taken = np.zeros(size[::-1], bool)
    for _ in range(rng.integers(1, 4)):
        length = np.exp(rng.uniform(np.log(14), np.log(130)))
        aspect, is_round = np.exp(rng.uniform(0, 1.3) * rng.integers(2)), rng.random() < 0.5
        tint = np.mean(canvas, (0, 1)) + rng.choice([-1, 1]) * rng.uniform(25, 130)
        tint = np.where(abs(tint - 128) > 140, 255 - tint.clip(0, 255), tint) + rng.normal(0, 20, 3)
        variety, detail, most = rng.uniform(3, 45), rng.uniform(0, 1.5), rng.choice([1, 8])
        for _ in range(int(min(size.prod() / length**2 / 6, 150) * rng.uniform(0.2, 1) / most) + 1):
            place, angle = rng.uniform(0, size), rng.choice([0, 90, *rng.uniform(0, 180, 3)])
            across = np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))])
            for _ in range(rng.integers(most, 2 * most)):
                sides = np.maximum(np.array([1, 1 / aspect]) * length * rng.uniform(0.8, 1.2, 2), 4)
                colour = tint + rng.normal(0, variety) + rng.normal(0, variety / 2, 3)
                shape = _shape(photos, sides, is_round, colour, detail, rng)
                shape = shape.rotate(angle + rng.normal(0, 3), Image.Resampling.BILINEAR, True)
                objects += _paste(canvas, is_taken, shape, place.astype(int))
                place += across * sides[1] * rng.uniform(1, 1.3)
    return _photographed(canvas, rng), np.array(objects, float).reshape(-1, 4)


def page(photos, seed):
    """Columns of print with pictures. The objects are the pictures, and words, lines or blocks."""
    rng = np.random.default_rng(seed)
    width, columns = int(rng.integers(500, 1000)), int(rng.integers(1, 4))
    canvas = Image.new("RGB", (width, width * 4 // 3), tuple(rng.integers(225, 256, 3)))
    draw, pitch, objects = ImageDraw.Draw(canvas), (width - 40) // columns, []
    unit = ("word", "line", "block", "block")[seed % 4]
    for left in range(30, width - pitch, pitch):
        top, right = 30, left + pitch - 25
        while top < canvas.height - 200:
            if rng.random() < 0.2:
                sides = int((right - left) * rng.uniform(0.5, 1)), int(rng.integers(60, 170))
                canvas.paste(_crop(photos, sides, rng), (left, top))
                found = [(left, top, left + sides[0], top + sides[1])]
            else:
                lines = _paragraph(draw, left, right, top, rng)
                words = [word for line in lines for word in line]
                groups = {"word": [[word] for word in words], "line": lines, "block": [words]}[unit]
                found = [(*np.min(group, 0)[:2], *np.max(group, 0)[2:]) for group in groups]
            objects += found
            top = int(max(box[3] for box in found) + rng.integers(15, 40))
    return _photographed(canvas, rng), np.array(objects, float)


def _paragraph(draw, left, right, top, rng):
    """Print some lines, and return the boxes of each one's words."""
    size, lines = int(rng.integers(10, 20)), []
    font = ImageFont.load_default(size)
    for y in top + np.arange(rng.integers(1, 8)) * size * 4 // 3:
        x, words = left, []
        while x < right - 4 * size:
            word = "".join(rng.choice(list("eeettaaooiinnsshrdlcumwfgypb"), rng.integers(2, 9)))
            draw.text((x, y), word, (30, 30, 30), font)
            words.append(draw.textbbox((x, y), word, font))
            x = words[-1][2] + size * 0.4
        lines.append(words)
    return lines


def _crop(photos, sides, rng):
    photo = Image.fromarray(photos[rng.integers(len(photos))])
    part = np.multiply(photo.size, rng.uniform(0.3, 0.7))
    corner = rng.uniform(0, photo.size - part)
    return photo.resize(tuple(sides), box=(*corner, *(corner + part)))


def _ground(photos, size, rng):
    """A clutter of photos, or a faint and grainy copy of one."""
    if rng.random() < 0.5:
        chosen = [(photos[at], np.empty((0, 4))) for at in rng.integers(len(photos), size=16)]
        return Image.fromarray(mosaic(chosen, 4, 400)[0][: size[1], : size[0]])
    texture = np.asarray(_crop(photos, size, rng), np.float32)
    for cells in 12, 60, 250:
        grain = Image.fromarray(rng.normal(0, rng.uniform(0, 20), (cells, cells)).astype("f"))
        texture += np.asarray(grain.resize(tuple(size), Image.Resampling.BICUBIC))[..., None]
    tint = rng.uniform(10, 235) + rng.normal(0, 12, 3)
    levels = tint + (texture - texture.mean((0, 1))) * rng.uniform(0.05, 0.7)
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def _shape(photos, sides, is_round, colour, detail, rng):
    width, height = sides.round().astype(int)
    texture = np.asarray(_crop(photos, (width, height), rng), float)
    levels = colour + (texture - texture.mean((0, 1))) * detail
    shape, outline = levels.clip(0, 255).astype(np.uint8), Image.new("L", (3 * width, 3 * height))
    draw, frame = ImageDraw.Draw(outline), (0, 0, 3 * width - 1, 3 * height - 1)
    if is_round:
        draw.ellipse(frame, 255)
    else:
        draw.rounded_rectangle(frame, int(min(width, height) * rng.random()), 255)
    return Image.fromarray(np.dstack([shape, outline.reduce(3)]))


def _paste(canvas, is_taken, shape, corner):
    """Paste a shape where it fits and hides little. Returns its box in a list, or no box."""
    is_solid = np.asarray(shape)[..., 3] > 127
    (x, y), (rows, columns) = corner, is_solid.nonzero()
    under = is_taken[y : y + shape.height, x : x + shape.width]
    if min(x, y) < 0 or under.shape != is_solid.shape or under[is_solid].mean() > 0.12:
        return []
    under |= is_solid
    canvas.paste(shape, (x, y), shape)
    return [(x + columns.min(), y + rows.min(), x + columns.max() + 1, y + rows.max() + 1)]


def _photographed(canvas, rng):
    """Add a camera's blur, noise and compression. One image in four is grey."""
    levels = np.asarray(canvas.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 1.2))), np.float32)
    levels += rng.normal(0, rng.uniform(0, 5), (*levels.shape[:2], 1))
    picture = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    picture = picture.convert("L") if rng.random() < 0.25 else picture
    picture.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(70, 98)))
    return np.asarray(Image.open(file).convert("RGB"))
