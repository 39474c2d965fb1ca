# shellcheck shell=sh disable=SC2154
# Replaces the snapshot of the last upgrade, once the new one is whole. Given: version.
# Half a snapshot may have filled the disk that etcd writes to.
trap 'rm -rf "$state/backup"' EXIT
rm -rf "$state/backup"
mkdir -m 700 "$state/backup"
save_snapshot
note backup/version "$version"
sync "$state/backup"/* "$state/backup"
rm -rf "$state/before-upgrade"
mv "$state/backup" "$state/before-upgrade"
sync "$state"
echo "kept $state/before-upgrade/snapshot.db, of $version"
