"""Each kind of model's side of the decoding protocol."""

from collections.abc import Collection

from graphllada.errors import InputError
from graphllada.models.closing import Closing
from graphllada.models.denoiser import GraphDenoiser
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.graph_model import GraphModel
from graphllada.models.tracformer.denoiser import TracformerDenoiser
from graphllada.models.tracformer.model import GraphTracformer
from graphllada.settings import DecodingSettings


def denoiser_of(
    model: GraphModel, settings: DecodingSettings, familiar: Collection[str]
) -> GraphDenoiser | Closing | TracformerDenoiser:
    if isinstance(model, GraphLLaDA):
        denoiser = GraphDenoiser(model, settings, familiar)
        return denoiser if model.settings.output == "nodes" else Closing(denoiser)
    assert isinstance(model, GraphTracformer) and model.settings.tracformer
    if (objective := model.settings.tracformer.objective) not in ("both", settings.generation):
        raise InputError(f'this Tracformer was trained for "{objective}" alone. Pass that as the generation.')
    return TracformerDenoiser(model, settings.generation == "car", settings.literal, familiar)
