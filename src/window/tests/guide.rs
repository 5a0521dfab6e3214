use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use egui::vec2;
use tempfile::TempDir;

use tablesight_core::geometry::{Length, Spot};
use tablesight_core::table::Table;
use tablesight_core::tags::scale::KitScale;
use tablesight_sim::{Prop, Scene};

use super::rig::{CAMERA, Rig, skirmish};
use crate::window::message::Message;

#[test]
fn a_parent_gets_from_a_bare_table_to_advice() {
    let laid = skirmish();
    let mut scene = laid.clone();
    scene.props.retain(|thing| thing.id == Prop::corner_id(2));
    let mut rig = Rig::filming(&scene, Arc::new(TempDir::new().unwrap()));
    rig.assert_says("Set-up guide");
    rig.open_guide();

    rig.press("Lock the focus");
    rig.press("Lens (optional)");
    rig.press("A webcam sold as 78°");
    assert!(rig.saved().cameras[CAMERA].lens.is_some() && rig.saved().cameras[CAMERA].locks.focus);
    rig.enter("Or type the file's path", "no-such-lens.yml");
    rig.assert_says("no-such-lens.yml");
    rig.press("Work it out from the cards");
    assert_eq!(rig.saved().cameras[CAMERA].lens, None);
    rig.press("Next");

    rig.enter("Or type its length and width", "3 x 2 m");
    rig.assert_says("Play on part of the table");
    rig.press("Kitchen table, 120 x 80 cm");
    rig.assert_says("Hang the camera about 107 cm");
    rig.press("Next");

    rig.assert_says("enlarged to 110%");
    rig.press("Save the kit");
    rig.wait_for_words("Open it to print");
    assert!(std::fs::read(rig.folder.path().join("tablesight-kit.pdf")).unwrap().starts_with(b"%PDF"));
    rig.assert_says("this kit 110 mm long?");
    rig.enter("If not, type what your ruler says", "99");
    rig.press("Save the kit");
    rig.wait_for_words("Open it to print");
    assert_eq!((rig.saved().printer_factor, rig.saved().print_scale), (Some(0.9), None));
    rig.press("Next");

    rig.wait_for_words("Card 2: found");
    rig.assert_says("Card 0: not in view");
    rig.film(&laid);
    rig.wait_for_words("Expect ranges to be right to within");
    rig.assert_says("Card 0: found");
    rig.press("Next");

    rig.enter("Or type its length", "20 cm");
    rig.press("Next");
    rig.press("Next");
    rig.press("Done");
    rig.wait_for_words("Shoot Enemy 51");
    let saved = rig.saved();
    assert_eq!((saved.guide_done, saved.stick), (true, Some(Length::from_mm(200.0))));
}

#[test]
fn the_ruler_check_corrects_a_shrunken_kit_and_the_stick_and_scenery_that_were_clicked_with_it() {
    for kit_scale in [None, KitScale::of_factor(1.1)] {
        let print_scale = 0.95 * kit_scale.map_or(1.0, KitScale::factor);
        let mut rig = Rig::at_table(&Scene { print_scale, kit_scale, ..skirmish() });
        rig.press("Top-down");
        let origin = rig.place_of("Hero 1");
        let per_mm = rig.place_of("Hero 1").distance(rig.place_of("Enemy 51")) / 200.0;
        let at = |(x, y): (f32, f32)| origin + vec2(x - 120.0, 150.0 - y) * per_mm;
        rig.press("Stick: 230 mm");
        for end in [(100.0, 300.0), (220.0, 390.0)] {
            rig.click(at(end));
        }
        rig.assert_says("One stick is 158 mm");
        rig.press("Play area");
        [(20.0, 20.0), (600.0, 20.0), (600.0, 430.0), (20.0, 430.0)]
            .into_iter()
            .for_each(|corner| rig.click(at(corner)));
        rig.press("Done");

        rig.open_guide();
        rig.press("Step 7: Check");
        let compare = |rig: &mut Rig| {
            rig.click(rig.place_of("Hero 1"));
            rig.click(rig.place_of("Enemy 51"));
            rig.enter("What does the ruler say?", "200 mm");
        };
        compare(&mut rig);
        rig.assert_says("the printer resized the kit");
        rig.press("Correct for the printer");
        assert!((rig.saved().print_scale_of(kit_scale) - print_scale).abs() < 0.003, "{:?}", rig.saved());
        let span = |table: &Table| Some(table.figure(1)?.at.distance_to(table.figure(51)?.at));
        rig.wait("the new scale", |rig| span(&rig.model().observation.table).is_some_and(|mm| mm < 205.0));
        compare(&mut rig);
        rig.assert_says("They agree");
        assert!((rig.model().stick().mm() - 150.0).abs() < 1.0, "{}", rig.model().stick());
        let corners = rig.model().drawn().play_area.as_ref().unwrap().corners();
        assert!(corners[2].distance_to(Spot::on_table(600.0, 430.0)) < 2.0, "{corners:?}");
    }
}

#[test]
fn a_new_kit_is_not_scaled_by_an_old_one_s_bar_and_is_asked_about() {
    let folder = Arc::new(TempDir::new().unwrap());
    std::fs::write(folder.path().join("table.toml"), "print_scale = 1.6").unwrap();
    let mut rig = Rig::filming(&Scene { kit_scale: KitScale::of_factor(1.0), ..skirmish() }, folder);
    rig.wait_for_words("this kit 100 mm long?");
    assert!((rig.model().observation.table.corners[1].x - 800.0).abs() < 1.0);
    rig.press("Yes, it is");
    assert!(!rig.says("100 mm long?"));
    assert_eq!((rig.saved().printer_factor, rig.saved().print_scale), (Some(1.0), Some(1.6)));
}

/// A phone's app on loopback, which gives one picture to each request or else hangs up.
fn phone(jpeg: Option<Vec<u8>>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten().take(1000) {
            let Some(jpeg) = &jpeg else { continue };
            BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
            let head = format!("HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
            let _ = connection.write_all(&[head.as_bytes(), jpeg].concat());
        }
    });
    address
}

fn working_phone() -> SocketAddr {
    let mut jpeg = opencv::core::Vector::new();
    opencv::imgcodecs::imencode_def(".jpg", skirmish().picture().unwrap().colour().unwrap(), &mut jpeg).unwrap();
    phone(Some(jpeg.into()))
}

#[test]
fn a_mistyped_address_leaves_the_working_camera_and_a_good_one_is_remembered() {
    let folder = Arc::new(TempDir::new().unwrap());
    std::fs::write(folder.path().join("table.toml"), format!("camera = \"camera:{CAMERA}\"")).unwrap();
    let mut rig = Rig::filming(&skirmish(), folder);
    rig.open_guide();
    let label = "Or the address that a camera app shows";
    rig.enter(label, "my phone");
    rig.assert_says("not an address");
    rig.enter(label, &format!("ann:sesame@{}/video", phone(None)));
    rig.wait("the refusal", |rig| matches!(rig.model().message, Some(Message::Problem(_))));
    assert!(!rig.says("sesame"));
    assert_eq!(rig.saved().camera.unwrap().to_string(), format!("camera:{CAMERA}"));
    assert_eq!(rig.model().camera_name(), Some(CAMERA));

    let address = format!("ann:sesame@{}/video", working_phone());
    rig.enter(label, &address);
    rig.wait("the phone", |rig| rig.saved().camera.map(String::from) == Some(format!("http://{address}")));
    assert!(!rig.says("sesame"));
}

#[test]
fn a_phone_typed_on_the_start_screen_needs_no_http_and_is_remembered_at_its_first_picture() {
    let label = "Or type a file's path or a phone's address";
    let mut rig = Rig::at_home(Arc::new(TempDir::new().unwrap()));
    rig.enter(label, &format!("{}/video", phone(None)));
    rig.wait("the trouble", |rig| rig.model().feed.as_ref().is_some_and(|feed| feed.trouble.is_some()));
    assert_eq!(rig.saved().camera, None);
    let address = working_phone();
    rig.enter(label, &format!("{address}/video"));
    rig.wait_for_words("Shoot Enemy 51");
    assert_eq!(String::from(rig.saved().camera.unwrap()), format!("http://{address}/video"));
}

#[test]
fn a_camera_that_shows_no_table_still_leads_to_practice() {
    let mut scene = skirmish();
    scene.props.clear();
    let mut rig = Rig::filming(&scene, Arc::new(TempDir::new().unwrap()));
    rig.press("Practice on the screen");
    rig.press("Start");
    assert!(rig.view().practice);
}

#[test]
fn a_board_game_s_kit_is_saved_from_the_guide_or_the_new_game_screen() {
    let pages_saved = |rig: &mut Rig| {
        rig.press("Save the kit");
        rig.wait_for_words("Open it to print");
        rig.model().kit.as_ref().unwrap().pages
    };
    let mut rig = Rig::choosing();
    rig.press("On the table");
    rig.press("Play Star Wars Heroscape");
    rig.enter("Player 1's name", "Zoë");
    rig.press("Print this game's kit");
    assert!(pages_saved(&mut rig) >= 6, "the map is missing");
    rig.press("Which game's kit");
    rig.press("Top Trumps Dash");
    assert!(pages_saved(&mut rig) >= 15, "the race's board is missing");
    rig.press("Done");
    rig.press("On the screen");
    rig.press("Start");
    rig.assert_says("Zoë: score 0");
    assert_eq!(rig.view().game.title, "Star Wars Heroscape");
}
