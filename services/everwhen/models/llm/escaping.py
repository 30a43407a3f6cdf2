"""What comes from memory travels to the model as JSON data."""

import json


def as_data(shown: object) -> str:
    # Some servers read "<|im_end|>", "</s>" or "[INST]" in a message as the model's own control tokens.
    written = json.dumps(shown, ensure_ascii=False)
    return written.replace("<", r"\u003c").replace("[INST", r"\u005bINST").replace("[/", r"\u005b/")
