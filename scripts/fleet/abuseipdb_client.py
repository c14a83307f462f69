"""Calls all seven routes with a published AbuseIPDB library, given a base URL and a key."""

import sys

from abuseipdb import AbuseCategory, AbuseIPDB
from abuseipdb.exceptions import PaymentRequiredError

ADDRESS = "192.0.2.200"
TABLE = "IP,Categories,ReportDate,Comment\n192.0.2.201,14,,Scan\nnonsense,14,,\n"

with AbuseIPDB(base_url=sys.argv[1], api_key=sys.argv[2], timeout=60) as client:
    score = client.report(ADDRESS, [AbuseCategory.SSH], "Failed logins").abuse_confidence_score
    assert score >= 25

    check = client.check(ADDRESS, verbose=True)
    assert (check.abuse_confidence_score, check.total_reports) == (score, 1)
    assert [report.comment for report in check.reports] == ["Failed logins"]
    assert [list(report.categories) for report in client.reports(ADDRESS).results] == [[22]]

    listed = client.blacklist(confidence_minimum=25).blacklisted_ips
    assert ADDRESS in [entry.ip_address for entry in listed]
    assert ADDRESS in client.blacklist(confidence_minimum=25, plaintext=True).addresses

    bulk = client.bulk_report(TABLE)
    assert bulk.saved_reports == 1
    assert [(row.error, row.input) for row in bulk.invalid_reports] == [("Invalid IP", "nonsense")]

    block = client.check_block("192.0.2.0/24").reported_addresses
    assert {entry.ip_address for entry in block} == {ADDRESS, "192.0.2.201"}
    try:
        client.check_block("192.0.0.0/8")
    except PaymentRequiredError as refusal:
        assert "/16" in refusal.detail
    else:
        raise AssertionError("a /8 was checked")

    assert client.clear_address(ADDRESS).num_reports_deleted == 1
    assert client.check(ADDRESS).abuse_confidence_score == 0

print("the client library works on all seven routes")
