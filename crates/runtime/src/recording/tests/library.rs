//! The folder of saved games: listing it, deleting from it and keeping it private.

use std::fs;

use super::*;
use crate::recording::footage::path_beside;

#[test]
fn the_library_lists_unfinished_past_crashed_and_unreadable_games() {
    let (folder, _) = folder();
    let library = Library::in_folder(folder.path().join("games"));
    assert_eq!(library.list().unwrap(), []);
    let paths = [3, 100, 100].map(|presses| {
        let path = library.new_path("track");
        record(&path, presses);
        path
    });
    let whole = std::fs::read(&paths[2]).unwrap();
    std::fs::write(&paths[2], &whole[..whole.len() / 2]).unwrap();
    let junk = paths[0].with_file_name("junk.rec");
    std::fs::write(&junk, "junk").unwrap();
    let listed = library.list().unwrap();
    let of = |path: &Path| listed.iter().find(|game| game.path == path).unwrap();
    assert_eq!(paths.each_ref().map(|path| of(path).is_unfinished()), [true, false, true]);
    assert!(of(&paths[1]).summary.as_ref().unwrap().outcome.is_some());
    assert!(of(&junk).summary.as_ref().unwrap_err().contains("not a tablesight recording"));
}

#[test]
fn a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let (_folder, path) = folder();
    fs::write(&path, "not a folder").unwrap();
    let error = Library::in_folder(&path).list().unwrap_err().to_string();
    assert!(error.contains("cannot be listed") && error.contains("game.rec"), "{error}");
}

#[test]
fn nothing_is_deleted_without_a_trash_or_while_it_is_being_played() {
    let (folder, path) = folder();
    let playing = begun(&path, race(1));
    fs::write(path_beside(&path), "footage").unwrap();
    let library = Library::in_folder(folder.path()).with_trash(|path| fs::remove_file(path).is_ok());
    assert!(library.delete(&path).unwrap_err().to_string().contains("in use"));
    drop(playing);
    let error = library.with_trash(|_| false).delete(&path).unwrap_err().to_string();
    assert!(error.contains("nothing was deleted"), "{error}");
    assert!(path.exists() && path_beside(&path).exists());
}

/// The environment says where the trash is, so the deleting is done in a process of its own.
#[test]
#[cfg(target_os = "linux")]
fn a_deleted_game_and_its_footage_are_whole_in_the_systems_trash() {
    const GAME: &str = "TABLESIGHT_TEST_DELETE";
    if let Some(path) = std::env::var_os(GAME).map(PathBuf::from) {
        return Library::in_folder(path.parent().unwrap()).delete(&path).unwrap();
    }
    let (folder, path) = folder();
    record(&path, 3);
    fs::write(path_beside(&path), "footage").unwrap();
    let bytes = fs::read(&path).unwrap();
    let mut deleter = std::process::Command::new(std::env::current_exe().unwrap());
    deleter.arg("whole_in_the_systems_trash").env(GAME, &path).env("XDG_DATA_HOME", folder.path());
    let ran = deleter.output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    assert!(!path.exists() && !path_beside(&path).exists());
    let trashed = folder.path().join("Trash/files/game.rec");
    assert_eq!(fs::read(&trashed).unwrap(), bytes);
    assert_eq!(fs::read(path_beside(&trashed)).unwrap(), b"footage");
}

#[cfg(unix)]
mod permissions {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::super::footage::{film, filming};
    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_new_game_its_footage_and_their_folder_are_their_owners_alone() {
        let (folder, _) = folder();
        let path = folder.path().join("games/game.rec");
        film(&mut filming(&path), 0.0, 50.0);
        assert_eq!([mode(path.parent().unwrap()), mode(&path), mode(&path_beside(&path))], [0o700, 0o600, 0o600]);
    }

    #[test]
    fn games_that_were_left_open_to_others_are_closed_and_nothing_else_is_touched() {
        let (_elsewhere, linked) = folder();
        let (folder, path) = folder();
        let files = [path.clone(), path_beside(&path), folder.path().join("notes.txt"), linked.clone()];
        for file in &files {
            fs::write(file, "as it was").unwrap();
            fs::set_permissions(file, fs::Permissions::from_mode(0o644)).unwrap();
        }
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        symlink(&linked, folder.path().join("link.rec")).unwrap();
        Library::in_folder(folder.path()).make_private().unwrap();
        assert_eq!(mode(folder.path()), 0o700);
        assert_eq!(files.each_ref().map(|file| mode(file)), [0o600, 0o600, 0o644, 0o644]);
        assert!(files.iter().all(|file| fs::read(file).unwrap() == b"as it was"));
    }
}
