"""S-measure (Fan et al., ICCV 2017): the similarity of objects and of regions."""

from regionkit._core.foreground import s_measure
from regionkit.foreground.measures.measure import Measure

S_MEASURE = Measure(
    "s_measure",
    "S",
    lambda pair: s_measure(pair.histogram, pair.protocol.s_alpha),
    alias="s",
    symbol=r"S_\alpha",
)
