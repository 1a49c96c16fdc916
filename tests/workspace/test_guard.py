"""The guard is asked through a fake resolver. Nothing connects."""

import pytest

from cite2site.workspace.web.guard import Forbidden, permitted

PRIVATE = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 fec0::1"
)
DISGUISED = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::a00:1"


@pytest.mark.parametrize("address", [*PRIVATE.split(), *DISGUISED.split()])
def test_one_private_address_among_public_ones_is_refused(address):
    with pytest.raises(Forbidden):
        permitted("a.test", [], lambda host: ["93.184.216.34", address])


@pytest.mark.parametrize(
    ("address", "allowed"),
    [("93.184.216.34", []), ("2606:2800::1", []), ("10.1.2.3", ["10.0.0.0/8"]), ("::1", ["a.test"])],
)
def test_public_and_allowed_addresses_come_back_to_be_connected_to(address, allowed):
    assert permitted("a.test", allowed, lambda host: [address]) == [address]
