"""Signs that several files do not fit together."""

from collections.abc import Mapping

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.consensus.columns import has_area
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.files import PathLike, blaming

NAMING = {
    "yolo": "Give the file that names the numbers with --classes (classes)",
    "id": "Give the COCO dataset that has these ids with --coco-ids (coco_ids)",
}


def check_viewings_are_new(exports: Mapping[PathLike, Crowd]) -> None:
    """People who each run their own Label Studio are all user 1, and would share one vote."""
    exported: dict[tuple[str, str], PathLike] = {}
    for path, crowd in exports.items():
        viewings = zip(crowd.seen_images.values(), crowd.seen_annotators.values(), strict=True)
        with blaming(path):
            for image, person in viewings:
                if (other := exported.setdefault((image, person), path)) != path:
                    raise InputError(
                        f"has annotator {person}'s work on {image}, and so has {other}. If each "
                        "file is another person's, say so with --columns annotator="
                    )


def check_viewings_fit(crowd: Crowd, viewings: Crowd) -> None:
    """Refuse a table of viewings that has other ids than the boxes."""
    images, people = viewings.seen_images.names, viewings.seen_annotators.names
    if crowd.anonymous and len(crowd.boxes):
        raise InputError("says who saw each image, but the boxes do not say who drew them")
    if len(images) and len(crowd.boxes) and set(images).isdisjoint(crowd.images.names):
        raise InputError(
            f"names images such as {listing(images, 2)}, "
            f"but the boxes are on others, such as {listing(crowd.images.names, 2)}"
        )
    drew = crowd.annotators.names
    if 1 < len(drew) <= len(people) and set(people).isdisjoint(drew):
        raise InputError(
            f"names annotators such as {listing(people, 2)}, "
            f"but the boxes are by others, such as {listing(drew, 2)}"
        )


def check_any_box(crowd: Crowd) -> None:
    """Refuse input with nothing to merge."""
    if not has_area(crowd.boxes).any():
        count = len(crowd.boxes)
        others = f", only {count:,} other shapes or boxes without area" if count else ""
        raise InputError(f"holds no box{others}")


def check_classes_are_named(crowds: Mapping[PathLike, Crowd], keys: Mapping[str, object]) -> None:
    """One file's class 0 would lose the vote to another's `cat`, or meet a 0 that is a dog.

    `keys` has the file, or None, that the user gave to name each kind of number.
    """
    numberings = {crowd.numbering for crowd in crowds.values()}
    labels = (x for crowd in crowds.values() for x in (*crowd.labels.names, *crowd.label_details))
    word = next((label for label in labels if not label.isdecimal()), None)
    for path, crowd in crowds.items():
        if (kind := crowd.numbering) and not keys[kind] and (word or numberings >= keys.keys()):
            others = f"names such as {word}" if word else "another kind of number"
            with blaming(path):
                raise InputError(
                    f"has only numbers for its classes, but others have {others}. {NAMING[kind]}"
                )
