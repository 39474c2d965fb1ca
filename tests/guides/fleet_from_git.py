"""docs/guides/fleet-from-git.md: two clusters of one host."""

from reader import Reader, expect, kubectl, lab

CHECK = ("kubewright", "plan", "-f", ".", "--detailed-exitcode")


def changed() -> list[str]:
    return [host for host in ("n1", "n2") if kubectl(host, "get namespace checkout --ignore-not-found")]


def behind(reader: Reader) -> list[str]:
    return [cluster["name"] for cluster in reader.ask("fleet", "--behind-template")["items"]]


def run(reader: Reader) -> None:
    lab("up", "2")
    (reader.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
    reader.open("fleet-from-git")
    reader.follow("Running a fleet from Git")
    reader.follow("Fill the repository")
    reader.expect_well("shop-1")
    reader.expect_well("shop-2")

    reader.follow("Give the pipeline a token")
    expect("operator" in reader.output("kubewright", "whoami"), "the rest is done as an operator")
    reader.follow("Propose a change")
    printed = reader.follow("Check the pull request")
    expect(all(name in printed for name in ("revision 2", "shop-1", "shop-2")), "the plan covers both clusters")
    expect(reader.status(*CHECK) == 2, "`plan` exits with 2")
    expect(not changed() and not behind(reader), "checking has changed and stored nothing")

    reader.follow("Merge and apply")
    expect(reader.ask("rollout", "list")["items"][0]["status"]["state"] == "waiting", "the rollout waits")
    expect(changed() == ["n1"] and behind(reader) == ["shop-2"], "only the canary has changed")
    reader.follow("Approve the next stage")
    expect(changed() == ["n1", "n2"] and not behind(reader), "both clusters have changed")
    reader.expect_well("shop-1")
    reader.expect_well("shop-2")

    reader.follow("Watch for drift")
    jobs = [job["id"] for job in reader.ask("job", "list")["items"]]
    reader.output("kubewright", "apply", "-f", ".", "--yes")
    expect([job["id"] for job in reader.ask("job", "list")["items"]] == jobs, "applying it all again starts no job")
    kubectl("n2", "delete namespace checkout")
    expect(reader.status(*CHECK) == 2, "the scheduled check fails once a cluster has drifted")
