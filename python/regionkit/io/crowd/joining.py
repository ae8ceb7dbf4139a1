"""Giving one name to what several files name differently, by the nature of their formats."""

from regionkit.io.crowd.bridges import by_id, by_stem
from regionkit.io.crowd.crowd import Crowd, merged_details


def in_full_names(crowds: list[Crowd], are_folders: list[bool]) -> list[Crowd]:
    """Label files lack their photos' extensions, and results have only ids. Others may say more."""
    if len(crowds) == 1:
        return crowds
    crowds = list(crowds)
    for kind, field in ("images", "image_details"), ("labels", "label_details"):
        details = merged_details(getattr(crowd, field) for crowd in crowds)
        named = {name: entry for name, entry in details.items() if name != str(entry.get("id"))}
        for at, crowd in enumerate(crowds):
            bare = {name: e for name, e in getattr(crowd, field).items() if name not in named}
            crowds[at] = crowd.renamed(kind, by_id(bare, named)) if bare and named else crowd
    if folders := [at for at, is_folder in enumerate(are_folders) if is_folder]:
        others = (crowd for at, crowd in enumerate(crowds) if at not in folders)
        full = sorted({name for crowd in others for name in crowd.image_names})
        for at in folders:
            crowds[at] = crowds[at].renamed("images", by_stem(crowds[at].image_names, full))
    return crowds
