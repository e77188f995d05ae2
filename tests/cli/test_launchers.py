"""Whatever starts the program, there is one run or a refusal. The launchers are imitated by their variables."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from program import FLOW, HEAT, PROGRAM, checkpoint_time, nablacl, run, wait_until

BATCH = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "8", "SLURM_PROCID": "0"}
# Any start of Open MPI then fails, so a run that passes has not tried.
NO_MPI = {"OMPI_MCA_pml": "absent"}


def srun(tasks, task=0, pmix=False):
    step = {"SLURM_STEP_ID": "0", "SLURM_NTASKS": tasks, "SLURM_STEP_NUM_TASKS": tasks, "SLURM_PROCID": task}
    return BATCH | step | ({"PMIX_RANK": task, "PMIX_NAMESPACE": "slurm.pmix.7.0"} if pmix else {})


def within(variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


@pytest.mark.parametrize(
    "variables",
    [
        BATCH,
        BATCH | {"SLURM_STEP_ID": 0xFFFFFFFA, "SLURM_STEP_NUM_TASKS": 8},  # the shell of salloc
        srun(1, pmix=True),
        srun(2) | {"OMPI_COMM_WORLD_SIZE": 1, "OMPI_COMM_WORLD_RANK": 0, "PMIX_RANK": 0},
        {"PMI_SIZE": 1, "PMI_RANK": 0},
        srun(2, task=1, pmix=True) | {"NABLACL_MPI": "off"},
    ],
)
def test_a_process_that_is_alone_never_starts_mpi(variables):
    assert "finished at" in run(HEAT, "out", env=within(variables | NO_MPI))


@pytest.mark.parametrize(
    ("step", "variables", "status"),
    [
        ("batch", srun(2, pmix=True), 0),
        ("0", srun(2), 2),
        ("batch", BATCH | {"PMIX_RANK": 0, "PMIX_NAMESPACE": "prun@1"}, 1),  # it tries to start MPI
    ],
)
def test_a_job_that_was_submitted_from_a_task_is_not_that_task(step, variables, status):
    script = f"sh -c 'SLURM_TASK_PID=$$ exec {PROGRAM} run {HEAT}'; exit $?"
    daemon = [f"slurmstepd: [8.{step}]", "-c", script]
    assert subprocess.call(daemon, executable="sh", env=within(variables | NO_MPI), timeout=300) == status


def test_a_command_typed_into_the_shell_of_srun_is_alone():
    shell = within(srun(4) | {"SLURM_PTY_PORT": 1} | NO_MPI)
    assert "finished at" in run(HEAT, "out", env=shell, preexec_fn=os.setpgrp)
    assert "without MPI" in run(HEAT, "task", env=shell, start_new_session=True, status=2)


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["--version"], ["devices"], ["init"]])
def test_other_commands_leave_mpi_to_the_run(words):
    first, second = (nablacl(*words, env=within(srun(2, task, pmix=True) | NO_MPI)) for task in range(2))
    assert (first, second) == (nablacl(*words), "")


@pytest.mark.parametrize("task", [0, 1])
def test_a_plain_srun_is_refused(task):
    said = run(FLOW, "out", env=within(srun(2, task)), status=2)
    assert all(words in said for words in ("SLURM_STEP_NUM_TASKS=2", "--mpi=pmix", "NABLACL_MPI=off")), said
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "variables",
    [
        {"PMI_SIZE": 2, "PMI_RANK": 0},
        {"PMI_SIZE": 2, "PMI_RANK": 1},
        {"MV2_COMM_WORLD_SIZE": 2},
        {"PMI_ID": 1},
        {"MPI_LOCALNRANKS": 2, "PMI_ID": 0},
    ],
)
def test_the_launcher_of_another_mpi_is_refused(variables):
    said = run(FLOW, "out", env=within(variables), status=2)
    assert all(words in said for words in (next(iter(variables)), "own mpirun", "NABLACL_MPI=off")), said
    assert not Path("out").exists()


def test_the_switch_is_checked():
    assert "'off' or 'auto', not 'of'" in run(HEAT, "out", env=within({"NABLACL_MPI": "of"}), status=2)


def test_the_documented_script_keeps_its_checkpoint_on_sigterm(tmp_path):
    page = (Path(__file__).parents[2] / "docs/mpi.md").read_text()
    stand_ins = {
        "job": re.search(r"```sh\n(#!/bin/sh\n#SBATCH.*?)```", page, re.DOTALL)[1],
        # srun answers SIGTERM by killing its tasks, and scancel signals the tasks themselves.
        "srun": """#!/bin/sh
while [ "$1" != nablacl ]; do shift; done
"$@" --set time.end=1e5 & echo $! > task
trap 'kill -KILL $!' TERM
wait $!""",
        "scancel": '#!/bin/sh\n[ "$*" = "--signal=TERM 7" ] && kill -TERM "$(cat task)"',
    }
    for name, text in stand_ins.items():
        Path(name).write_text(text)
        Path(name).chmod(0o755)
    Path("nablacl").symlink_to(PROGRAM)
    Path("flow.yaml").write_text(FLOW.read_text())
    variables = within(BATCH | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    with subprocess.Popen("./job", env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as job:
        wait_until(Path("runs/flow/snapshots/000001.h5").exists, job)
        job.send_signal(signal.SIGTERM)
        assert job.wait(timeout=300) == 1
        assert checkpoint_time(Path("runs/flow")) > 0
        assert "stopped by a signal" in job.stdout.read()
