import random

from regionkit._base.worst import WORST_KEPT, Worst


def test_the_lowest_scores_stay_and_the_earliest_of_equals():
    scores = random.Random(0).choices(range(20), k=100)
    worst = Worst()
    for image, score in enumerate(scores):
        worst.add(score, image)
    assert list(worst) == sorted(range(100), key=scores.__getitem__)[:WORST_KEPT]
