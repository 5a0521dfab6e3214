//! What an output may replace, and what goes into it.

use std::fs;
use std::path::Path;

use opencv::core::{CV_8UC3, Mat, MatTraitConst, Scalar, Vec3b};

use tablesight_camera::{VideoReader, read_picture};
use tablesight_output::{FileKind, Outputs, VideoWriter, write_picture, write_whole};

use crate::support::{Home, in_repository};

const PICTURES: [&str; 8] = ["png", "jpg", "JPEG", "webp", "bmp", "tif", "tiff", "ppm"];
const VIDEOS: [&str; 6] = ["mp4", "m4v", "MOV", "mkv", "webm", "avi"];
const ORANGE: [u8; 3] = [30, 120, 220];

fn orange(width: i32, height: i32) -> Mat {
    let [blue, green, red] = ORANGE.map(f64::from);
    Mat::new_rows_cols_with_default(height, width, CV_8UC3, Scalar::new(blue, green, red, 0.0)).unwrap()
}

fn is_orange(pixels: &Mat) -> bool {
    pixels.at_2d::<Vec3b>(20, 20).unwrap().0.iter().zip(ORANGE).all(|(found, wanted)| found.abs_diff(wanted) < 8)
}

fn film(path: &Path, frames: usize) {
    let mut writer = VideoWriter::create(path, 29.97, (65, 49)).unwrap();
    for _ in 0..frames {
        writer.write(&orange(65, 49)).unwrap();
    }
    writer.finish().unwrap();
}

fn may_replace(path: &Path, kind: &FileKind) -> bool {
    Outputs::new([], false).claim(path, kind).is_ok()
}

fn read(path: &str) -> Vec<u8> {
    fs::read(in_repository(path)).unwrap()
}

#[test]
fn every_format_opens_whole_and_is_known_as_ours() {
    let home = Home::new();
    for ending in PICTURES {
        let path = home.path(&format!("a.{ending}"));
        write_picture(&path, &orange(65, 49)).unwrap();
        let picture = read_picture(&path).unwrap();
        assert!(picture.size() == (65, 49) && is_orange(picture.colour().unwrap()), "{ending}");
        assert!(may_replace(&path, &FileKind::PICTURE), "{ending}");
    }
    for ending in VIDEOS {
        let path = home.path(&format!("a.{ending}"));
        film(&path, 31);
        let mut reader = VideoReader::open(&path).unwrap();
        let frames: Vec<_> = std::iter::from_fn(|| reader.read().unwrap()).collect();
        assert_eq!((frames.len(), frames[0].picture.size()), (31, (64, 48)), "{ending}");
        assert!((frames[30].time_s - 1.0).abs() < 0.01 && is_orange(frames[30].picture.colour().unwrap()), "{ending}");
        assert!(may_replace(&path, &FileKind::VIDEO), "{ending}");
    }
    // A Matroska segment's length is in the seven bytes after its name, and reaches to the end of the file.
    for name in ["a.mkv", "a.webm"] {
        let bytes = fs::read(home.path(name)).unwrap();
        let field = memchr::memmem::find(&bytes, b"\x18\x53\x80\x67\x01").unwrap() + 5;
        let length = bytes[field..field + 7].iter().fold(0, |length, byte| length << 8 | usize::from(*byte));
        assert_eq!(field + 7 + length, bytes.len(), "{name}");
    }
}

#[test]
fn a_file_that_only_carries_our_mark_is_not_ours() {
    let home = Home::new();
    write_picture(&home.path("a.jpg"), &orange(64, 48)).unwrap();
    film(&home.path("a.mp4"), 3);
    for (name, theirs) in [("a.jpg", read("fixtures/scenes/wide.jpg")), ("a.mp4", read("fixtures/games/demo.mp4"))] {
        let ours = fs::read(home.path(name)).unwrap();
        let mut edited = ours.clone();
        edited[ours.len() / 2] ^= 1;
        for bytes in [edited, [&theirs[..], &ours].concat(), [&ours[..], &theirs].concat(), b"tablesight".into()] {
            assert!(!may_replace(&home.write(name, bytes), &FileKind::PICTURE_OR_VIDEO), "{name}");
        }
    }
}

#[test]
fn the_first_release_s_documents_are_ours_until_someone_adds_to_them() {
    let home = Home::new();
    let old = |name: &str| read(&format!("fixtures/outputs-0.1.0/{name}"));
    for (name, kind) in
        [("kit.pdf", FileKind::KIT), ("lens.yml", FileKind::LENS), ("tablesight-man.1", FileKind::MAN_PAGE)]
    {
        assert!(may_replace(&home.write(name, old(name)), &kind), "{name}");
        assert!(!may_replace(&home.write(name, "%PDF-1.4\n% tablesight kit\n%%EOF\n"), &kind), "{name}");
    }
    assert!(!may_replace(&home.write("lens.yml", [old("lens.yml"), b"# mine\n".into()].concat()), &FileKind::LENS));
    assert!(!may_replace(&home.write("lens.yml", read("fixtures/scenes/wide.lens.yml")), &FileKind::LENS));

    let mut saved_again = lopdf::Document::load_mem(&old("kit.pdf")).unwrap();
    let info = saved_again.trailer.get(b"Info").unwrap().as_reference().unwrap();
    saved_again.get_dictionary_mut(info).unwrap().set("Producer", lopdf::text_string("An editor"));
    saved_again.save(home.path("kit.pdf")).unwrap();
    assert!(!may_replace(&home.path("kit.pdf"), &FileKind::KIT));
}

#[test]
fn each_command_spares_a_stranger_s_file_unless_forced_and_replaces_its_own() {
    let home = Home::new();
    home.write("table.jpg", read("fixtures/scenes/wide.jpg"));
    home.write("small.toml", read("fixtures/games/small.toml"));
    for (command, name, theirs) in [
        ("measure table.jpg --overlay holiday.jpg", "holiday.jpg", read("fixtures/scenes/grid.jpg")),
        ("measure table.jpg --overlay birthday.avi", "birthday.avi", read("fixtures/scenes/game.mp4")),
        ("kit --only corners -o taxes.pdf", "taxes.pdf", b"%PDF-1.4\n".into()),
        ("simulate small.toml --record family.rec", "family.rec", read("fixtures/games/demo.rec")[..9000].into()),
        ("man .", "tablesight-kit.1", b".TH notes on tablesight".into()),
    ] {
        home.write(name, &theirs);
        let refused = home.run(command.split(' '));
        refused.fails_saying(&[name, "--force"]);
        assert!(refused.stdout.is_empty() && fs::read(home.path(name)).unwrap() == theirs, "{command}");
        home.run(command.split(' ').chain(["--force"])).success();
        assert!(fs::read(home.path(name)).unwrap() != theirs, "{command}");
        home.run(command.split(' ')).success();
        home.write(name, "");
        home.run(command.split(' ')).success();
    }
    for (command, name) in [
        ("demo", "tablesight-demo.jpg"),
        ("simulate small.toml --video film.mp4", "film.mp4"),
        ("replay family.rec --overlay film.mp4", "film.mp4"),
        ("lens calibrate table.jpg", "lens.yml"),
    ] {
        home.write(name, "precious");
        home.run(command.split(' ')).fails_saying(&[name, "--force"]);
        assert_eq!(fs::read(home.path(name)).unwrap(), b"precious");
    }
}

#[cfg(unix)]
#[test]
fn no_output_may_be_an_input_or_another_output_even_by_force() {
    use std::os::unix::fs::symlink;

    let home = Home::new();
    fs::create_dir_all(home.path("config/tablesight")).unwrap();
    fs::create_dir(home.path("photos")).unwrap();
    let photo = home.write("photos/1.jpg", read("fixtures/scenes/wide.jpg"));
    fs::hard_link(&photo, home.path("hard.jpg")).unwrap();
    symlink(&photo, home.path("soft.mp4")).unwrap();
    symlink("new.mp4", home.path("dangling.rec")).unwrap();
    symlink(home.write("lens.yml", read("fixtures/scenes/wide.lens.yml")), home.path("lens.png")).unwrap();
    symlink(home.write("g.rec.mjpeg", "footage"), home.path("footage.avi")).unwrap();
    home.write("g.rec", read("fixtures/games/demo.rec"));
    home.write("cards.csv", "Name,Speed\nBo,3\n");
    home.write("game.toml", "rules = \"dash\"\ncards = \"cards.csv\"\n");
    for (command, cause) in [
        ("measure photos/1.jpg --overlay hard.jpg", "reads"),
        ("measure photos --overlay photos/1.jpg", "pictures read"),
        ("measure photos --overlay hard.jpg", "pictures read"),
        ("measure photos --overlay soft.mp4", "pictures read"),
        ("measure photos --overlay photos/new.png", "pictures read"),
        ("measure photos --lens lens.yml --overlay lens.png", "reads"),
        ("lens calibrate photos -o photos/1.jpg", "pictures read"),
        ("kit --game game.toml -o ./game.toml", "reads"),
        ("kit --game game.toml -o cards.csv", "reads"),
        ("kit -o config/tablesight/table.toml", "reads"),
        ("simulate game.toml --record cards.csv", "reads"),
        ("replay g.rec --overlay footage.avi", "reads"),
        ("replay g.rec --overlay demo.mp4", "reads"),
        ("simulate dash --record photos/../new.mp4 --video new.mp4", "same file"),
        ("simulate dash --record dangling.rec --video new.mp4", "same file"),
    ] {
        home.run(command.split(' ').chain(["--force"])).fails_saying(&[cause]);
    }
    assert!(fs::read(photo).unwrap() == read("fixtures/scenes/wide.jpg") && !home.path("new.mp4").exists());
    for _ in 0..2 {
        home.run("measure photos --overlay photos/all.avi".split(' ')).success();
    }
}

#[test]
fn a_name_that_cannot_be_written_is_refused_before_the_work() {
    let home = Home::new();
    let picture = in_repository("fixtures/scenes/wide.jpg");
    fs::create_dir(home.path("folder.png")).unwrap();
    for (name, cause) in [("a.gif", ".mp4"), ("absent/a.mp4", "does not exist"), ("folder.png", "a folder")] {
        let ran = home.run(["measure", &picture, "--overlay", name]);
        ran.fails_saying(&[name, cause]);
        assert_eq!(ran.stdout, "");
    }
    let mut writer = VideoWriter::create(&home.path("a.avi"), 20.0, (64, 48)).unwrap();
    assert!(writer.write(&orange(32, 48)).unwrap_err().to_string().contains("32 x 48"));
}

#[cfg(unix)]
#[test]
fn links_devices_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let home = Home::new();
    let mode = |name: &str| home.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(home.write("real", "old"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", home.path("link")).unwrap();
    write_whole(&home.path("link"), b"new").unwrap();
    assert_eq!((fs::read(home.path("real")).unwrap(), mode("real")), (b"new".into(), 0o640));
    for name in ["real", "inner/secret"] {
        tablesight_output::write_private(&home.path(name), b"sesame").unwrap();
    }
    assert_eq!([mode("real"), mode("inner"), mode("inner/secret")], [0o600, 0o700, 0o600]);

    write_picture(&home.path("kept.png"), &orange(64, 48)).unwrap();
    fs::set_permissions(home.path("kept.png"), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(!may_replace(&home.path("kept.png"), &FileKind::PICTURE));

    let game = in_repository("fixtures/games/small.toml");
    let printed = home.run(["simulate", &game, "--record", "/dev/stdout"]);
    assert!(printed.success().starts_with(r#"{"format":"tablesight-recording""#));
    home.run(["simulate", &game, "--record", "/dev/null"]).success();
}

#[test]
fn a_camera_s_exif_reaches_no_export() {
    let home = Home::new();
    let jpeg = read("fixtures/scenes/wide.jpg");
    let exif = b"\xFF\xE1\0\x2EExif\0\0MM\0*\0\0\0\x08\0\x01\x01\x0E\0\x02\0\0\0\x0C\0\0\0\x1A\0\0\0\0our address\0";
    home.write("table.jpg", [&jpeg[..2], exif, &jpeg[2..]].concat());
    for name in ["out.jpg", "out.png", "out.avi"] {
        home.run(["measure", "table.jpg", "--overlay", name]).success();
        assert_eq!(memchr::memmem::find(&fs::read(home.path(name)).unwrap(), b"our address"), None, "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_twelve_megapixel_picture_becomes_a_4k_video_within_a_gigabyte() {
    let home = Home::new();
    let table = read_picture(in_repository("fixtures/scenes/wide.jpg").as_ref()).unwrap();
    let large = tablesight_runtime::export::resized(table.colour().unwrap(), (4608, 2592)).unwrap();
    write_picture(&home.path("large.jpg"), &large).unwrap();
    let mut command = home.command();
    command.args(["measure", "large.jpg", "--overlay", "o.mp4"]).stdout(std::process::Stdio::null());
    let pid = command.spawn().unwrap().id() as i32;
    let mut status = -1;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let peak_kb = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(pid, &mut status, 0, &mut usage);
        usage.ru_maxrss
    };
    assert!(status == 0 && peak_kb < 1_000_000, "status {status}, {peak_kb} kB");
    assert_eq!(VideoReader::open(&home.path("o.mp4")).unwrap().read().unwrap().unwrap().picture.size(), (3964, 2230));
}

#[test]
fn the_story_names_the_winner_once() {
    let ran = Home::new().run(["replay", &in_repository("fixtures/games/demo.rec"), "--narrate"]);
    let last = ran.success().lines().last().unwrap();
    assert!(last.contains("win") && ran.stdout.matches(last).count() == 1, "{}", ran.stdout);
}
