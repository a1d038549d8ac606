"""A saved model's README.md, in the form that the Hugging Face Hub shows."""

from pathlib import Path

from huggingface_hub import ModelCardData

from graphllada.settings import ModelSettings

CARD = "README.md"
_WEBNLG_LICENCE = "cc-by-nc-sa-4.0"


def licence_notice(settings: ModelSettings) -> str:
    if settings.licence == _WEBNLG_LICENCE:
        return (
            "These weights inherit CC BY-NC-SA 4.0, the licence of WebNLG and of every model that continues from "
            "graphllada's default: non-commercial use only, with attribution, and under the same terms."
        )
    if settings.licence:
        return f"These weights are under the licence `{settings.licence}`."
    return "No licence is recorded. Those of the backbone and of the training data apply."


def model_card(settings: ModelSettings, training: str = "") -> bytes:
    """`training` is Markdown. Neither it nor the rest may quote the user's data or paths, since cards get published."""
    is_local = Path(settings.backbone).is_absolute()
    metadata = ModelCardData(
        base_model=None if is_local or settings.tracformer else settings.backbone,
        library_name="graphllada",
        license=settings.licence,
        tags=["graph-to-text", *(["tracformer"] if settings.tracformer else ["masked-diffusion", "lora"])],
    )
    backbone = (
        "a backbone in a local folder, which `graphllada.json` names and which must exist wherever it is loaded"
        if is_local
        else f"`{settings.backbone}` at revision `{settings.revision}`, which is downloaded when it is loaded"
    )
    adapts = f"It adapts {backbone}. `adapter/` is a standard peft adapter."
    job = "writes text for knowledge graphs" if settings.reads_graphs else "fills blanks in plain text"
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        "# A graphllada model",
        f"It {job}. {'It is a Tracformer, trained from nothing.' if settings.tracformer else adapts}",
        "```sh\ngraphllada verbalize graphs.ttl --model FOLDER-OR-HUB-NAME\n```",
        "A relation can be misworded or given the wrong subject. Read its texts before you publish them.",
        f"## Licence\n\n{licence_notice(settings)}",
        *([f"## Training\n\n{training}"] if training else []),
    ]
    return ("\n\n".join(sections) + "\n").encode()
