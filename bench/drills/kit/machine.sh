#!/bin/sh
# machine.sh SCRATCH SHARE CHECKOUT
#
# In namespaces of its own: makes a copy of this machine whose changes go to memory, with SHARE at
# /srv/share and without CHECKOUT. Prints its process id, and lasts until its input ends.
set -eu
scratch=$1 share=$2 checkout=$3
root=$scratch/root

read -r pid _ </proc/self/stat
mount --types tmpfs scratch "$scratch"
mkdir "$scratch/upper" "$scratch/work" "$root"
mount --types overlay machine "$root" \
    --options "lowerdir=/,upperdir=$scratch/upper,workdir=$scratch/work"

mkdir --parents "$root$checkout" "$root/srv/share"
for folder in "$checkout" /dev /run /tmp; do
    mount --types tmpfs empty "$root$folder"
done
for device in null urandom; do
    touch "$root/dev/$device"
    mount --bind "/dev/$device" "$root/dev/$device"
done
mount --types proc proc "$root/proc"
mount --bind --read-only "$share" "$root/srv/share"
ip link set lo up

# Only from inside, lest a command be run before the root has changed.
exec chroot "$root" sh -c "echo $pid && exec cat"
