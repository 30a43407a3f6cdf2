import threading
import time

from huggingface_hub import constants

from everwhen.models import EmbedderLoader, EmbedderSpec

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_fails_offline_and_recovers_once_the_model_can_be_had(tmp_path, monkeypatch, caplog, request):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    seen = []
    loader = EmbedderLoader(
        EmbedderSpec(ONNX_MODEL, cache=tmp_path),
        lambda progress: seen.append((progress, loader.problem)),
        retry_seconds=0.02,
    )
    request.addfinalizer(loader.stop)
    loader.start()
    assert loader.wait(None) is None
    assert "HF_HUB_OFFLINE" in loader.problem
    eventually(lambda: len(seen) > 3)
    assert caplog.text.count("HF_HUB_OFFLINE") == 1

    monkeypatch.undo()
    eventually(lambda: loader.loaded and loader.progress is None)
    assert loader.problem is None
    assert all(problem for _, problem in seen[1:])
    downloads = [progress for progress, _ in seen if progress.stage == "downloading"]
    counts = [progress.done_bytes for progress in downloads]
    assert counts == sorted(counts)
    assert counts[-1] == downloads[0].total_bytes > 20e6
    dog, puppy, tax = loader.wait(0).embed(["a dog", "a puppy", "income tax"])
    assert dog @ puppy > dog @ tax + 0.3


def test_stop_does_not_wait_for_a_download_and_abandons_it(tmp_path):
    stalled, resume = threading.Event(), threading.Event()

    def stall(progress):
        if progress.done_bytes:
            stalled.set()
            resume.wait()

    loader = EmbedderLoader(EmbedderSpec(ONNX_MODEL, cache=tmp_path), stall)
    loader.start()
    assert stalled.wait(120)
    assert loader.wait(0.01) is None
    assert loader.progress.stage == "downloading"
    loader.stop()
    assert loader.wait(None) is None
    resume.set()
    eventually(lambda: loader.progress is None)
    assert (loader.loaded, loader.problem, loader.spec.dimensions) == (None, None, None)


def test_an_unexpected_failure_is_logged_and_retried(folder_spec, caplog):
    faults = [RuntimeError("the terminal went away")]

    def draw(_):
        if faults:
            raise faults.pop()

    loader = EmbedderLoader(folder_spec, draw, retry_seconds=0.01)
    loader.start()
    eventually(lambda: loader.loaded)
    assert "Traceback" in caplog.text
