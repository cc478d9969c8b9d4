"""Installs the peers outside the project, trains each once, and has them parse.

A peer's script takes `train DATA MODEL` or `parse MODEL INPUT OUTPUT`, and prints the CPU seconds
of the job itself, without start-up or model loading.
"""

import fcntl
import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from processes import Argument, BenchmarkError, Run, log_progress, run

CACHE = Path.home() / ".cache" / "treewright-benchmarks"
SCRIPTS = Path(__file__).with_name("peer_scripts")
# conda-forge has a PyTorch without gigabytes of GPU libraries.
CONDA_PACKAGES = ["python=3.11", "pytorch-cpu", "nltk", "dill", "scikit-learn", "pip"]
PYPI_PACKAGES = ["supar==1.1.4", "ufal.udpipe==1.4.0.1"]
DEBIAN_JARS = Path("/usr/share/java")


@dataclass(frozen=True)
class TrainingResult:
    """A trained model and its cost. `cached_on` is the date of the earlier run that trained it."""

    model: Path
    cpu_seconds: float
    peak_megabytes: float
    cached_on: str | None = None


@dataclass(frozen=True)
class ParsingResult:
    """A parser's output and what it cost, without loading the model."""

    output: Path
    cpu_seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Peer:
    """A parser to compare with. `command` installs it if necessary and returns its command line."""

    name: str
    command: Callable[[], list[Argument]]

    def train(self, data: Path) -> TrainingResult:
        """Trains on one core, unless the cache holds a model of exactly this data."""
        digest = hashlib.sha256(data.read_bytes()).hexdigest()[:12]
        directory = CACHE / "models" / f"{self.name}-{digest}"
        directory.mkdir(parents=True, exist_ok=True)
        model, record = directory / "model", directory / "training.json"
        with (directory / "lock").open("w") as lock:
            log_progress(f"{self.name}: model in {directory}")
            fcntl.flock(lock, fcntl.LOCK_EX)
            if record.exists():
                return TrainingResult(model, **json.loads(record.read_text(encoding="utf-8")))
            log_progress(f"{self.name}: training")
            job = self._run_script("train", data, model)
            cost = {"cpu_seconds": float(job.output), "peak_megabytes": job.peak_megabytes}
            record.write_text(json.dumps({**cost, "cached_on": str(date.today())}), "utf-8")
            return TrainingResult(model, float(job.output), job.peak_megabytes)

    def parse(self, model: Path, sentences: Path) -> ParsingResult:
        log_progress(f"{self.name}: parsing")
        output = sentences.with_name(f"{self.name}-{sentences.name}")
        job = self._run_script("parse", model, sentences, output)
        return ParsingResult(output, float(job.output), job.peak_megabytes)

    def _run_script(self, *arguments: Argument) -> Run:
        return run([*self.command(), *arguments], cores=1)


def prepare_python_command(name: str) -> list[Argument]:
    """The command for a script in the peers' Python environment, which is made on first use."""
    environment = CACHE / "environment"
    python, manifest = environment / "bin" / "python", environment / "packages.txt"
    packages = " ".join(CONDA_PACKAGES + PYPI_PACKAGES)
    if not manifest.exists() or manifest.read_text(encoding="utf-8") != packages:
        if not shutil.which("micromamba"):
            raise BenchmarkError("The peers are installed with micromamba: put it on the PATH.")
        log_progress(f"Installing {packages} in {environment}")
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(["micromamba", "create", "--yes", "--prefix", environment, *channel, *CONDA_PACKAGES])
        run([python, "-m", "pip", "install", "--no-deps", *PYPI_PACKAGES])
        manifest.write_text(packages, encoding="utf-8")
    return ["env", "OMP_NUM_THREADS=1", python, SCRIPTS / name]


def prepare_supar_command(configuration: str) -> list[Argument]:
    return [*prepare_python_command("supar_parser.py"), configuration]


def prepare_udpipe_command(configuration: str) -> list[Argument]:
    return [*prepare_python_command("udpipe_parser.py"), configuration]


def prepare_opennlp_command() -> list[Argument]:
    jars = sorted(DEBIAN_JARS.glob("opennlp-tools*.jar"))
    if not jars or not shutil.which("javac"):
        raise BenchmarkError("OpenNLP is missing: run `apt-get install opennlp default-jdk`.")
    options = ["-Xmx8g", f"-Dhead.rules={SCRIPTS / 'head_rules.txt'}"]
    return ["java", *options, "-cp", jars[0], SCRIPTS / "OpenNlpParser.java"]


SUPAR = Peer("SuPar", lambda: prepare_supar_command("phrases"))
SUPAR_BIAFFINE = Peer("SuPar-biaffine", lambda: prepare_supar_command("dependencies"))
UDPIPE = Peer("UDPipe", lambda: prepare_udpipe_command("parser"))
UDPIPE_PIPELINE = Peer("UDPipe-pipeline", lambda: prepare_udpipe_command("pipeline"))
UDPIPE_TOKENIZER = Peer("UDPipe-tokenizer", lambda: prepare_udpipe_command("tokenizer"))
OPENNLP = Peer("OpenNLP", prepare_opennlp_command)
