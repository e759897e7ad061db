import pytest

from panoplan.system import cpus


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, [1.5]),
        ("0::/", {"cpu.max": "max 100000\n"}, []),
        ("0::/pod/job", {"pod/job/cpu.max": "max 100000", "pod/cpu.max": "200000 100000"}, [2]),
        (
            "5:memory:/x\n4:cpu,cpuacct:/docker/1f",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            [0.5],
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_container_limits_are_read(tmp_path, membership, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cpus.cgroup_quotas(tmp_path)) == expected


def test_no_control_groups_means_no_limit(tmp_path):
    assert list(cpus.cgroup_quotas(tmp_path)) == []


@pytest.mark.parametrize(("quotas", "expected"), [([], 8), ([2.5, 6], 3), ([0.1], 1), ([64], 8)])
def test_the_tightest_limit_wins(monkeypatch, quotas, expected):
    monkeypatch.setattr(cpus.os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(cpus, "cgroup_quotas", lambda _: quotas)
    assert cpus.available_cpus() == expected
