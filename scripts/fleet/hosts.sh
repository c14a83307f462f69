# shellcheck shell=bash
# Three machines, each a network namespace inside the lab:
#
#   a ── Repute ── b ── outside (the attacker and a bystander)

readonly HUB=192.0.2.10 HOST_B=198.51.100.2 ATTACKER=198.51.100.7 BYSTANDER=198.51.100.8

on() { ip netns exec "$@"; }

make_hosts() {
    ip address add "$HUB" dev lo
    join_fleet a 192.0.2.11
    join_fleet b 192.0.2.12

    ip netns add outside
    ip link add public netns b type veth peer public netns outside
    ip -n b address add "$HOST_B/24" dev public
    ip -n outside address add "$ATTACKER/24" dev public
    ip -n outside address add "$BYSTANDER/24" dev public
    ip -n b link set public up
    ip -n outside link set public up
}

# join_fleet HOST ADDRESS
join_fleet() {
    ip netns add "$1"
    ip link add "to-$1" up type veth peer fleet netns "$1"
    ip route add "$2" dev "to-$1"
    ip -n "$1" address add "$2/24" dev fleet
    ip -n "$1" link set fleet up
    ip -n "$1" link set lo up
}

# knock ADDRESS: prints curl's status for a closed port of b. A refusal shows that the packet arrived.
knock() {
    on outside curl --silent --interface "$1" --connect-timeout 0.3 "http://$HOST_B:22" || echo $?
}

gets_through() { [[ $(knock "$1") == 7 ]]; }

# The bystander's answer tells a firewall from a machine that is merely slow.
is_dropped() { [[ $(knock "$1") == 28 ]] && gets_through "$BYSTANDER"; }
