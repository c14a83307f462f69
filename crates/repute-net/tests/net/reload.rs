use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use repute_core::testing::{address, seeded};
use repute_net::geo::Geo;
use tempfile::TempDir;

use crate::fixtures::{country, country_file, in_country};
use crate::log;

/// A service that has loaded one German file from its folder.
fn loaded() -> (Geo, PathBuf, TempDir) {
    log::listen();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("country.mmdb");
    fs::write(&path, country_file("DE")).unwrap();
    let geo = Geo::new(vec![folder.path().into()]);
    assert!(geo.reload());
    (geo, path, folder)
}

/// By renaming, which shows even within one tick of the file system's clock.
fn replace(path: &Path, content: &[u8]) {
    let draft = path.with_extension("part");
    fs::write(&draft, content).unwrap();
    fs::rename(draft, path).unwrap();
}

#[test]
fn paths_may_appear_later_and_earlier_ones_win() {
    let root = tempfile::tempdir().unwrap();
    let (file, folder) = (root.path().join("own.db"), root.path().join("geo"));
    let geo = Geo::new(vec![file.clone(), folder.clone()]);
    assert!(!geo.reload());
    assert!(geo.current().is_empty());

    fs::create_dir(&folder).unwrap();
    for (name, code) in
        [(".a.mmdb", "IT"), ("a.mmdb.part", "IT"), ("b.mmdb", "DE"), ("c.mmdb", "ES")]
    {
        fs::write(folder.join(name), country_file(code)).unwrap();
    }
    assert!(geo.reload());
    assert_eq!(country(&geo).unwrap(), "DE");

    fs::write(file, country_file("FR")).unwrap();
    assert!(geo.reload());
    assert_eq!(country(&geo).unwrap(), "FR");
}

#[test]
fn an_unchanged_file_is_not_read_again() {
    let (geo, path, _folder) = loaded();
    let before = geo.current();
    assert!(!geo.reload());
    assert!(Arc::ptr_eq(&before, &geo.current()));
    assert_eq!(log::count(&path, "Loaded"), 1);
}

#[test]
fn a_new_version_takes_over_while_readers_keep_the_old() {
    let (geo, path, _folder) = loaded();
    let before = geo.current();
    replace(&path, &country_file("FR"));
    assert!(geo.reload());
    assert_eq!(country(&geo).unwrap(), "FR");
    assert_eq!(before.locate(address("192.0.2.1")), in_country("DE"));
}

#[test]
fn a_file_overwritten_in_place_takes_over_once_it_is_whole() {
    let (geo, path, _folder) = loaded();
    let whole = country_file("FR");
    for length in 0..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(!geo.reload(), "{length}");
        assert_eq!(country(&geo).unwrap(), "DE");
    }
    fs::write(&path, whole).unwrap();
    assert!(geo.reload());
    assert_eq!(country(&geo).unwrap(), "FR");
}

#[test]
fn damage_behind_sound_metadata_is_logged_once_and_the_good_copy_stays() {
    for filler in [0x00, 0xff] {
        let (geo, path, _folder) = loaded();
        let mut damaged = country_file("FR");
        damaged[60..90].fill(filler);
        replace(&path, &damaged);
        assert!(!geo.reload() && !geo.reload());
        assert_eq!(country(&geo).unwrap(), "DE");
        assert_eq!(log::count(&path, "WARN"), 1);
    }
}

#[test]
fn a_tree_with_astronomically_many_networks_is_refused() {
    let (geo, path, _folder) = loaded();
    let mut damaged = country_file("FR");
    // Both branches of each node lead to the next node.
    for (node, next) in damaged.chunks_mut(6).zip(1..24) {
        node.copy_from_slice(&[0, 0, next, 0, 0, next]);
    }
    replace(&path, &damaged);
    assert!(!geo.reload());
    assert_eq!(log::count(&path, "has no end"), 1);
}

#[test]
fn a_deleted_file_goes() {
    let (geo, path, _folder) = loaded();
    fs::remove_file(path).unwrap();
    assert!(geo.reload());
    assert!(geo.current().is_empty());
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_listed_keeps_its_files() {
    let (_, _, folder) = loaded();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink(folder.path(), &link).unwrap();
    let geo = Geo::new(vec![link.clone()]);
    assert!(geo.reload());

    // A link to itself fails even for root, whom permissions do not stop.
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&link, &link).unwrap();
    assert!(!geo.reload() && !geo.reload());
    assert_eq!(country(&geo).unwrap(), "DE");
    assert_eq!(log::count(&link, "WARN"), 1);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_damage_panics_or_loses_the_file(changes in vec(any::<(Index, u8)>(), 1..6)) {
        let (geo, path, _folder) = loaded();
        let mut damaged = country_file("FR");
        for (at, byte) in changes {
            *at.get_mut(&mut damaged) = byte;
        }
        replace(&path, &damaged);
        geo.reload();
        country(&geo);
        prop_assert!(!geo.current().is_empty());
    }
}
