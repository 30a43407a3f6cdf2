"""What comes from memory travels to the model as JSON data."""

import json


def as_data(shown: object) -> str:
    # A lone surrogate cannot be sent.
    written = json.dumps(shown, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
    # Some servers read "<|im_end|>", "</s>" or "[INST]" in a message as the model's own control tokens.
    return written.replace("<", r"\u003c").replace("[INST", r"\u005bINST").replace("[/", r"\u005b/")
