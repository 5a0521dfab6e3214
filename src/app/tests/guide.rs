use std::net::TcpListener;
use std::sync::Arc;

use tempfile::TempDir;

use super::rig::{CAMERA, Rig, skirmish};
use crate::geometry::Length;
use crate::source::virtual_table::Thing;

#[test]
fn a_parent_gets_from_a_bare_table_to_advice() {
    let laid = skirmish();
    let mut scene = laid.clone();
    scene.things.retain(|thing| thing.id == Thing::corner_id(2));
    let mut rig = Rig::filming(&scene, Arc::new(TempDir::new().unwrap()));
    rig.assert_says("Set-up guide");
    rig.open_guide();

    rig.press("Lock the focus");
    rig.press("Lens (optional)");
    rig.press("A webcam sold as 78°");
    assert!(rig.saved().cameras[CAMERA].lens.is_some() && rig.saved().cameras[CAMERA].locks.focus);
    rig.enter("Drop the file here, or type its path", "no-such-lens.yml");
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
    assert_eq!(rig.saved().print_scale, 1.1);
    rig.enter("If not, type what your ruler says", "100");
    assert_eq!(rig.saved().print_scale, 1.0);
    rig.press("Next");

    rig.wait_for_words("Card 2: found");
    rig.assert_says("Card 0: not in view");
    rig.film(&laid);
    rig.wait_for_words("Expect ranges to be right to within");
    rig.assert_says("Card 0: found");
    rig.press("Next");

    rig.enter("Or type its length", "20 cm");
    rig.press("Next");
    rig.press("Done");
    rig.wait_for_words("Shoot Enemy 51");
    let saved = rig.saved();
    assert_eq!((saved.guide_done, saved.stick), (true, Some(Length::from_mm(200.0))));
}

#[test]
fn the_ruler_check_finds_and_corrects_a_kit_that_the_printer_shrank() {
    let mut scene = skirmish();
    scene.print_scale = 0.95;
    let mut rig = Rig::at_table(&scene);
    rig.open_guide();
    rig.press("Step 6: Check");
    let compare = |rig: &mut Rig| {
        rig.click(rig.place_of("Hero 1"));
        rig.click(rig.place_of("Enemy 51"));
        rig.enter("What does the ruler say?", "200 mm");
    };
    compare(&mut rig);
    rig.assert_says("the printer resized the kit");
    rig.press("Correct for the printer");
    assert!((rig.saved().print_scale - 0.95).abs() < 0.003, "{}", rig.saved().print_scale);
    let span =
        |rig: &Rig| Some(rig.model().sight.table.figure(1)?.at.distance_to(rig.model().sight.table.figure(51)?.at));
    rig.wait("the new scale", |rig| span(rig).is_some_and(|mm| mm < 205.0));
    compare(&mut rig);
    rig.assert_says("They agree");
}

#[test]
fn a_phone_is_remembered_and_its_password_is_never_in_a_message() {
    let phone = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = phone.local_addr().unwrap();
    let hang_up = std::thread::spawn(move || (drop(phone.accept()), phone));
    let mut rig = Rig::filming(&skirmish(), Arc::new(TempDir::new().unwrap()));
    rig.open_guide();
    let label = "Or a phone: the address that its camera app shows";
    rig.enter(label, "my phone");
    rig.assert_says("not an address");
    rig.enter(label, &format!("ann:sesame@{address}/video"));
    rig.wait_for_words(&address.to_string());
    assert!(!rig.says("sesame"));
    assert_eq!(String::from(rig.saved().camera.unwrap()), format!("http://ann:sesame@{address}/video"));
    let still_bound = hang_up.join().unwrap();
    drop((rig, still_bound));
}

#[test]
fn a_phone_typed_on_the_start_screen_needs_no_http_and_is_remembered() {
    let phone = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = phone.local_addr().unwrap();
    let hang_up = std::thread::spawn(move || (drop(phone.accept()), phone));
    let mut rig = Rig::at_home(Arc::new(TempDir::new().unwrap()));
    rig.enter("Or drop a file on this window, or type its path or a phone's address", &format!("{address}/video"));
    assert_eq!(String::from(rig.saved().camera.unwrap()), format!("http://{address}/video"));
    let still_bound = hang_up.join().unwrap();
    drop((rig, still_bound));
}

#[test]
fn a_camera_that_shows_no_table_still_leads_to_practice() {
    let mut scene = skirmish();
    scene.things.clear();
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
        rig.model().kit.as_ref().unwrap().1
    };
    let mut rig = Rig::choosing();
    rig.press("On the table");
    rig.press("Play Star Wars Heroscape");
    rig.enter("Player 1's name", "Zoë");
    rig.press("Print this game's kit");
    let toppers = pages_saved(&mut rig);
    rig.press("Which game's kit");
    rig.press("Top Trumps Dash");
    assert!(pages_saved(&mut rig) >= toppers + 12, "the race's board is missing");
    rig.press("Done");
    rig.press("On the screen");
    rig.press("Start");
    rig.assert_says("Zoë: score 0");
    assert_eq!(rig.view().game.title, "Star Wars Heroscape");
}
