use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use tablesight_core::geometry::{Camera, Polygon, Spot};
use tablesight_core::observation::{CardLayout, Observation};
use tablesight_core::table::Scenery;
use tablesight_core::tags::scale::KitScale;

use super::*;

const EXAMPLE: &str = include_str!("../../../../calibration/table.toml");
const FROM_FIRST_RELEASE: &str = include_str!("../../../../fixtures/settings/table-0.1.toml");
const CAMERA: &str = "HD Pro Webcam C920";

fn store_holding(contents: impl AsRef<[u8]>) -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::in_folder(folder.path());
    fs::write(store.path(), contents).unwrap();
    (folder, store)
}

fn changed(store: &Store, change: impl FnOnce(&mut Settings)) -> Option<String> {
    let before = store.load().0;
    let mut after = before.clone();
    change(&mut after);
    store.save(&before, &after).unwrap()
}

fn text_of(store: &Store) -> String {
    fs::read_to_string(store.path()).unwrap()
}

fn files_in(folder: &TempDir) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Of a table 500 mm wide, through a kit that is really at 100% and is taken to be at `print_scale`.
fn observation_of(length: f64, print_scale: f64) -> Observation {
    let cards = [[0.0, 0.0], [length, 0.0], [length, 500.0], [0.0, 500.0]];
    let cards = (0..).zip(cards.map(|card| card.map(|mm| mm * print_scale))).collect();
    let eye = Spot::new(100.0 * print_scale, 0.0, 1000.0 * print_scale);
    let camera = Camera::looking(Lens::ordinary(1280, 720), eye, Spot::on_table(400.0, 200.0), 0.0);
    Observation { layout: Some(CardLayout { cards, print_scale }), camera: Some(camera), ..Observation::default() }
}

fn drawn_on(settings: &Settings, observation: &Observation) -> Option<Terrain> {
    settings.drawn_on(observation.layout.as_ref().unwrap())
}

fn one_box(outline: Polygon) -> Terrain {
    Terrain { play_area: None, scenery: vec![Scenery { outline, height_mm: 80.0, standable: true }] }
}

#[test]
fn the_example_loads_as_windows_saves_it_and_comes_back_the_same() {
    let (folder, store) = store_holding(format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n")));
    let (settings, notice) = store.load();
    assert_eq!((settings.stick, notice), (Some(Length::from_mm(230.0)), None));
    assert_eq!(settings.locks()[CAMERA], Locks { focus: true, exposure: false });
    let fresh = Store::in_folder(folder.path().join("new/folder"));
    assert_eq!(fresh.load(), (Settings::default(), None));
    fresh.save(&Settings::default(), &settings).unwrap();
    assert_eq!(fresh.load(), (settings, None));
    #[cfg(unix)]
    for (path, mode) in [(fresh.path(), 0o600), (fresh.folder().into(), 0o700)] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, mode);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_others_could_read_is_closed_to_them() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, store) = store_holding(EXAMPLE);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    store.make_private().unwrap();
    assert_eq!(folder.path().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    Store::in_folder(folder.path().join("not yet made")).make_private().unwrap();
}

#[test]
fn a_table_from_the_first_release_opens_whole_and_its_scenery_waits_to_be_confirmed() {
    let (_folder, store) = store_holding(FROM_FIRST_RELEASE);
    let (settings, notice) = store.load_for_measuring().unwrap();
    assert_eq!((settings.topper_heights_mm[&70], settings.guide_done, notice), (85.0, true, None));
    assert_eq!([None, KitScale::of_factor(1.2)].map(|kit| settings.print_scale_of(kit)), [0.97, 1.2]);
    assert!(settings.doubts_printer(&Observation { kit_scale: KitScale::of_factor(1.0), ..Observation::default() }));

    let here = observation_of(900.0, 1.0);
    let elsewhere = observation_of(1400.0, 1.0);
    assert!(drawn_on(&settings, &here).is_none() && settings.doubts_scenery(here.layout.as_ref().unwrap()));
    changed(&store, |settings| settings.confirm_scenery(&here));
    let (confirmed, notice) = store.load();
    assert_eq!((drawn_on(&confirmed, &here), &confirmed.terrain, notice), (settings.terrain, &None, None));
    assert_eq!(drawn_on(&confirmed, &elsewhere), None);
}

#[test]
fn scenery_and_lenses_are_for_live_sources_only() {
    let config = VisionConfig { settings: store_holding(EXAMPLE).1.load().0, ..VisionConfig::default() };
    let layout = observation_of(900.0, 1.0).layout;
    let (live, notice) = config.pipeline_settings(Some(CAMERA), (960, 540), layout.as_ref()).unwrap();
    assert_eq!((live.lens.unwrap().fx, live.scenery.len(), notice), (680.1, 1, None));
    let (file, _) = config.pipeline_settings(None, (960, 540), layout.as_ref()).unwrap();
    assert_eq!((file.lens, file.scenery.len(), file.printer_factor, file.print_scale), (None, 0, 0.97, 1.16));
    assert_eq!(file.mast_heights_mm, [(Printed::Topper(70), 85.0), (Printed::SmallTopper(1), 52.0)].into());
    let (cropped, notice) = config.pipeline_settings(Some(CAMERA), (640, 480), None).unwrap();
    assert!(cropped.lens.is_none() && notice.unwrap().contains("another shape"));
}

#[test]
fn each_layout_keeps_its_own_drawing_and_a_no_is_not_asked_again() {
    let [kitchen, dining, floor] = [900.0, 1400.0, 2000.0].map(|length| observation_of(length, 1.0));
    let boxes = [100.0, 200.0].map(|side| one_box(Polygon::rectangle(Spot::on_table(300.0, 200.0), 0.0, side, side)));
    let mut settings = Settings::default();
    settings.draw(boxes[1].clone(), &kitchen);
    settings.draw(boxes[0].clone(), &kitchen);
    settings.draw(boxes[1].clone(), &dining);
    assert_eq!([&kitchen, &dining].map(|observation| drawn_on(&settings, observation).unwrap()), boxes);
    let layout = floor.layout.as_ref().unwrap();
    assert!(settings.doubts_scenery(layout));
    settings.draw(Terrain::default(), &floor);
    assert!(!settings.doubts_scenery(layout));
    assert_eq!((settings.layouts.len(), settings.drawn_elsewhere(layout)), (3, Some(boxes[1].clone())));
}

#[test]
fn the_top_of_scenery_clicked_at_a_wrong_scale_is_where_it_really_is_once_that_is_corrected() {
    let wrong = observation_of(900.0, 0.625);
    let right = observation_of(900.0, 1.0);
    let top = Polygon::rectangle(Spot::on_table(700.0, 400.0), 0.3, 120.0, 80.0).corners();
    let [wrong_camera, right_camera] = [&wrong, &right].map(|observation| observation.camera.clone().unwrap());
    let wrong_eye = wrong_camera.position();
    let right_eye = right_camera.position();
    let clicked = top.iter().map(|corner| {
        let behind = right_eye.lerp(corner.at_height(80.0), right_eye.z / (right_eye.z - 80.0));
        Spot::on_table(behind.x * 0.625, behind.y * 0.625).lerp(wrong_eye, 80.0 / wrong_eye.z)
    });
    let mut settings = Settings::default();
    settings.draw(one_box(Polygon::new(clicked)), &wrong);
    let scenery = drawn_on(&settings, &right).unwrap().scenery.remove(0);
    let off_mm = scenery.outline.corners().iter().zip(&top).map(|(a, b)| a.distance_to(*b)).fold(0.0, f64::max);
    assert!(off_mm < 0.2 && scenery.height_mm == 80.0, "{off_mm}");
}

#[test]
fn a_correction_reaches_what_that_kit_measured_and_nothing_typed() {
    let kit = KitScale::of_factor(1.2);
    let mm = Length::from_mm;
    let clicked = Settings {
        stick: Some(mm(200.0)),
        clicked_stick: Some(ClickedStick { length: mm(200.0), follows: ScaleCorrection::PrinterFactor }),
        toppers: [(1, Topper { height_mm: 80.0, follows: None })].into(),
        small_toppers: [(1, Topper { height_mm: 50.0, follows: Some(ScaleCorrection::PrinterFactor) })].into(),
        ..Settings::default()
    };
    let corrected = |mut settings: Settings, kit, scale| {
        settings.correct_print_scale(kit, scale);
        (settings.stick.unwrap().mm(), Vec::from_iter(settings.mast_heights_mm().into_values()))
    };
    assert_eq!(corrected(clicked.clone(), kit, 1.08), (180.0, vec![80.0, 45.0]));
    assert_eq!(corrected(clicked.clone(), None, 0.9), (200.0, vec![80.0, 50.0]));
    assert_eq!(corrected(Settings { stick: Some(mm(210.0)), ..clicked.clone() }, kit, 1.08).0, 210.0);

    let mut reprinted = clicked;
    reprinted.expect_new_print();
    reprinted.correct_print_scale(kit, 1.08);
    reprinted.expect_new_print();
    assert_eq!((reprinted.printer_factor, reprinted.print_scale), (Some(0.9), None));
    assert_eq!(corrected(reprinted, kit, 1.2), (180.0, vec![80.0, 45.0]));
}

#[test]
fn a_misspelt_key_is_named_and_kept_with_the_comments_when_another_is_saved() {
    let typed = "# ours\nprint_scael = 0.9\nStick = \"9 in\"  # the red one\nunits = \"inches\"\n";
    let (folder, store) = store_holding(typed);
    let notice = store.load_for_measuring().unwrap().1.unwrap();
    assert!(notice.contains("line 2") && notice.contains("print_scael") && notice.contains("\"print_scale\"?"));
    assert_eq!(changed(&store, |settings| settings.stick = Some(Length::from_mm(200.0))), None);
    assert_eq!(files_in(&folder), [typed.replace("9 in", "200 mm").into_bytes()]);
}

#[test]
fn saving_leaves_what_was_changed_since_the_settings_were_read() {
    let (_folder, store) = store_holding("stick = \"9 in\"\n");
    let stale = store.load().0;
    changed(&store, |settings| settings.stick = Some(Length::from_mm(200.0)));
    store.save(&stale, &Settings { speech: true, ..stale.clone() }).unwrap();
    assert_eq!(text_of(&store), "stick = \"200 mm\"\nspeech = true\n");
}

#[test]
fn one_wrong_value_costs_only_itself_and_stops_a_command_only_if_it_bears_on_measuring() {
    let typed = "print_scale = 0.9\nstick = \"200 mn\"\nspeech = \"perhaps\"\n";
    let (folder, store) = store_holding(typed);
    let (settings, notice) = store.load();
    assert_eq!((settings.print_scale, settings.stick), (Some(0.9), None));
    assert!(notice.as_ref().is_some_and(|notice| notice.contains("200 mn") && notice.contains("line 3")), "{notice:?}");
    assert!(format!("{:#}", store.load_for_measuring().unwrap_err()).contains("line 2: \"200 mn\""));
    assert_eq!(files_in(&folder), [typed.as_bytes()]);

    assert!(changed(&store, |settings| settings.stick = Some(Length::from_mm(200.0))).unwrap().contains("original"));
    assert_eq!(files_in(&folder), [typed.replace("mn", "mm").as_bytes(), typed.as_bytes()]);
    assert!(store.load_for_measuring().unwrap().1.unwrap().contains("perhaps"));
}

#[test]
fn a_file_that_was_forgiven_or_unreadable_is_kept_beside_its_tidy_copy() {
    let forgiven = "Stick = 22,5 cm  # Ann’s\n";
    let damaged = "version = 1\ncamera = \"http://ann:sesame@phone.local";
    let (folder, store) = store_holding(forgiven);
    changed(&store, |settings| settings.speech = true).unwrap();
    assert_eq!(store.load().0.stick, Some(Length::from_mm(225.0)));
    assert!(text_of(&store).parse::<toml::Table>().is_ok() && text_of(&store).contains("# Ann’s"));

    fs::write(store.path(), damaged).unwrap();
    let notice = store.load().1.unwrap();
    assert!(notice.contains("line 2") && !notice.contains("sesame") && store.load_for_measuring().is_err(), "{notice}");
    changed(&store, |settings| settings.speech = true).unwrap();
    assert_eq!(files_in(&folder), ["version = 1\nspeech = true\n", forgiven, damaged].map(str::as_bytes));
}

#[test]
fn a_newer_version_s_file_is_left_alone() {
    let (_folder, store) = store_holding("version = 2\nstick = [1]");
    assert!(store.load().1.unwrap().contains("newer") && store.load_for_measuring().is_err());
    assert!(store.save(&Settings::default(), &Settings { speech: true, ..Settings::default() }).is_err());
    assert_eq!(text_of(&store), "version = 2\nstick = [1]");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_damage_loses_the_file_or_spreads_on_saving(at in 0..EXAMPLE.len(), byte: u8) {
        let mut bytes = EXAMPLE.as_bytes().to_vec();
        bytes[at] = byte;
        let (folder, store) = store_holding(&bytes);
        let before = store.load().0;
        let config = VisionConfig { settings: before.clone(), ..VisionConfig::default() };
        config.pipeline_settings(Some(CAMERA), (1920, 1080), observation_of(900.0, 1.0).layout.as_ref()).unwrap();
        prop_assert_eq!(files_in(&folder), [bytes]);
        let after = Settings { speech: true, ..before.clone() };
        if store.save(&before, &after).is_ok() {
            prop_assert_eq!(Settings { version: after.version, ..store.load().0 }, after);
        }
    }
}
