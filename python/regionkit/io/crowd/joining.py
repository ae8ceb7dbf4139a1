"""Giving one name to what several files name differently, by the nature of their formats."""

from dataclasses import replace

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.crowd.bridges import by_id, same_images
from regionkit.io.crowd.crowd import Crowd, repeated
from regionkit.io.crowd.details import Details, merged_details


def in_full_names(crowds: list[Crowd], are_folders: list[bool]) -> list[Crowd]:
    """Label files lack their photos' extensions, and results have only ids. Others may say more."""
    if len(crowds) == 1:
        return crowds
    labels = merged_details(_named(crowd.label_details) for crowd in crowds)
    crowds = [crowd.renamed("labels", by_id(crowd.label_details, labels)) for crowd in crowds]
    # Files with full names come first, then folders, then files that have only ids.
    ranks = [
        2 if crowd.image_details and not _named(crowd.image_details) else int(is_folder)
        for crowd, is_folder in zip(crowds, are_folders, strict=True)
    ]
    for rank in sorted(set(ranks))[1:]:
        ranked = list(zip(crowds, ranks, strict=True))
        fuller = merged_details(crowd.all_images for crowd, r in ranked if r < rank)
        crowds = [
            crowd.renamed("images", same_images(crowd.all_images, fuller)) if r == rank else crowd
            for crowd, r in ranked
        ]
    return crowds


def with_coco_ids(crowd: Crowd, key: Crowd) -> Crowd:
    """Give images and labels the names and ids that a COCO dataset has for them, and no others."""
    images = key.image_details
    if images:
        crowd = crowd.renamed("images", same_images(crowd.all_images, images))
        own = _without_ids(crowd.all_images)
        images = {name: images.get(name, {}) | entry for name, entry in own.items()}
    labels = key.label_details
    if not len(crowd.labels.names) and len(labels) == 1:
        crowd = replace(crowd, labels=repeated(next(iter(labels)), len(crowd.boxes)))
    if crowd.numbering != "yolo":  # so a table's numbers are ids too
        names = {str(entry["id"]): name for name, entry in labels.items()}
        if crowd.numbering == "id" and (unknown := sorted({*crowd.labels.names} - names.keys())):
            raise InputError(
                f"has the category ids {listing(unknown)}, which the dataset lacks. "
                "Give one that has them all with --coco-ids (coco_ids)"
            )
        is_id = crowd.numbering == "id" or labels.keys().isdisjoint(crowd.labels.names)
        crowd = crowd.renamed("labels", names if is_id else {})
    labels = merged_details([_without_ids(crowd.label_details), labels])
    return replace(crowd, image_details=images or crowd.image_details, label_details=labels)


def _named(details: Details) -> Details:
    return {name: entry for name, entry in details.items() if name != str(entry.get("id"))}


def _without_ids(details: Details) -> Details:
    """Drop a file's own ids, except those that are all it knows of an image."""
    named = _named(details)
    return details | {n: {k: v for k, v in e.items() if k != "id"} for n, e in named.items()}
