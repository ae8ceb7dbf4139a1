"""A small generated dataset on disk, on which every command can be tried."""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from regionkit._base.arrays import Array
from regionkit.datasets.synthetic import CLASS_NAMES, make_crowd, make_scene
from regionkit.io.files import writing
from regionkit.io.images import write_image

SAMPLE_NAMES = "photos", "annotations.json", "semantic", "foreground", "masks", "crowd.csv"
# How far each simulated person's outlines stray, as a share of the width.
UNSTEADINESS = {"ann": 0.004, "bo": 0.008, "cy": 0.02}


def write_samples(folder: Path, count: int = 4, height: int = 360, width: int = 480) -> None:
    """Write photos with COCO annotations, masks, foreground maps, and people's masks and boxes."""
    images: list[dict[str, object]] = []
    objects: list[dict[str, object]] = []
    crowd = ["image,annotator,x1,y1,x2,y2,label"]
    for number in range(count):
        scene, name = make_scene(height, width, seed=number), f"scene{number}"
        blurry = Image.fromarray(scene.saliency).filter(ImageFilter.GaussianBlur(0.02 * width))
        write_image(folder / f"photos/{name}.jpg", scene.photo)
        write_image(folder / f"semantic/truth/{name}.png", scene.labels)
        write_image(folder / f"semantic/pred/{name}.png", scene.predicted_labels)
        write_image(folder / f"semantic/baseline/{name}.png", np.roll(scene.predicted_labels, 4, 1))
        write_image(folder / f"foreground/truth/{name}.png", scene.foreground)
        write_image(folder / f"foreground/sharp/{name}.png", scene.saliency)
        write_image(folder / f"foreground/blurry/{name}.png", blurry)
        rng = np.random.default_rng(number)
        for who, share in UNSTEADINESS.items():
            traced = _traced(scene.labels, share * width, rng)
            write_image(folder / f"masks/{who}/{name}.png", traced)

        images.append({"id": number, "file_name": f"{name}.jpg", "width": width, "height": height})
        for (x1, y1, x2, y2), kind in zip(
            scene.boxes.tolist(), scene.classes.tolist(), strict=True
        ):
            bbox = [x1, y1, x2 - x1, y2 - y1]
            objects.append(
                {"id": len(objects), "image_id": number, "category_id": kind, "bbox": bbox}
            )
        for box, person, target in zip(*make_crowd(scene.boxes, seed=number), strict=True):
            corners = ",".join(f"{edge:.1f}" for edge in box)
            crowd.append(f"{name},person{person},{corners},{CLASS_NAMES[scene.classes[target]]}")

    categories = [{"id": kind, "name": name} for kind, name in enumerate(CLASS_NAMES)]
    coco = {"images": images, "annotations": objects, "categories": categories}
    for name, text in ("annotations.json", json.dumps(coco)), ("crowd.csv", "\n".join(crowd)):
        with writing(folder / name) as file:
            file.write(f"{text}\n".encode())


def _traced(labels: Array, reach: float, rng: np.random.Generator) -> Array:
    """Return labels whose outlines wander by up to `reach` pixels."""
    height, width = labels.shape
    rows, columns = np.ogrid[:height, :width]
    down, across = (
        np.rint(reach * np.sin(25 * along / width + rng.uniform(0, 2 * np.pi))).astype(int)
        for along in (columns, rows)
    )
    return np.asarray(
        labels[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)]
    )
