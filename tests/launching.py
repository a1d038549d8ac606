"""Running the command on two processes."""

import os
import socket
import subprocess
import sys
from pathlib import Path

CONFIGS = Path(__file__).parents[1] / "train/launch"


def launch(config, *arguments):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", CONFIGS / config]
    launcher += ["--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    command = [*launcher, "-m", "graphllada", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
