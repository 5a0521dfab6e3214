//! Games played from browsers, against the real runner on loopback.

use std::sync::Arc;
use std::time::{Duration, Instant};

use opencv::core::{CV_8UC3, Mat, MatTraitConst, Scalar};
use reqwest::Method;
use serde_json::{Value, json};

use tablesight_camera::{Frames, Source};
use tablesight_core::table::PieceId;
use tablesight_frame::{Frame, Picture};
use tablesight_games::{Purpose, Setup, registry};
use tablesight_referee::{Command, GameStart, View};
use tablesight_runtime::game_files;
use tablesight_runtime::runner::{Background, Runner, TableConfig};

use crate::browser::{Browser, Http, PATIENCE, PHONE};
use crate::support::in_repository;

const RACE: &str = include_str!("../../fixtures/games/small-race.toml");
const SMALL: &str = include_str!("../../fixtures/games/small.toml");
const MARKUP: &str = "<i>Red</i>";
const FIRST_CHOICE: &str = "#choices button";

struct Table {
    runner: Background,
    link: String,
}

impl Table {
    fn open() -> Self {
        let mut runner = Runner::new(TableConfig::default()).unwrap();
        let link = runner.open_remotes(Some(([127, 0, 0, 1], 0).into())).unwrap().link.reveal().into();
        Self { runner: Background::start(runner, |_, _| {}, || {}), link }
    }

    fn practising(setup: &Setup) -> Self {
        let table = Self::open();
        table.practise(setup, 1);
        table
    }

    fn practise(&self, setup: &Setup, seed: u64) {
        let start = GameStart::practice(setup, seed).unwrap();
        self.runner.call(|runner| runner.begin(start, None)).unwrap().unwrap();
    }

    /// The window's.
    fn view(&self) -> View {
        self.runner.call(|runner| runner.view().unwrap().clone()).unwrap()
    }

    fn steps(&self) -> usize {
        self.runner.call(|runner| runner.session().referee().unwrap().history().steps().count()).unwrap()
    }

    fn browser_as(&self, who: &str) -> Browser {
        let browser = Browser::start(PHONE, None);
        browser.open(&self.link);
        browser.press(who);
        browser.wait_until("document.getElementById('chooser').hidden");
        browser
    }

    /// With no browser.
    fn join_as(&self, seating: Value) -> Caller {
        let http = Http::new();
        let key = String::from_utf8(http.send(Method::POST, &format!("{}join", self.link), "").1).unwrap();
        let caller = Caller { http, link: self.link.clone(), key };
        assert_eq!(caller.post("seat", json!({"seating": seating})), 204);
        caller
    }
}

struct Caller {
    http: Http,
    link: String,
    key: String,
}

impl Caller {
    fn get(&self, path: &str) -> (u16, Vec<u8>) {
        self.http.send(Method::GET, &format!("{}{path}?phone={}&seen=0&points=600", self.link, self.key), "")
    }

    fn post(&self, path: &str, body: Value) -> u16 {
        self.http.send(Method::POST, &format!("{}{path}?phone={}", self.link, self.key), body.to_string()).0
    }

    fn screen(&self) -> Value {
        serde_json::from_slice::<Value>(&self.get("screen").1).unwrap()["screen"].take()
    }

    fn press(&self, screen: &Value, command: &Value) -> u16 {
        self.post("press", json!({"revision": screen["revision"], "press": {"command": command}}))
    }
}

fn game(text: &str) -> Setup {
    registry::read(text, &[], Purpose::Play).unwrap()
}

/// If the first choice is always taken.
fn has_a_battle(table: &Table, race: &Setup, seed: u64) -> bool {
    table.practise(race, seed);
    while let Some(first) = table.view().buttons.into_iter().next() {
        if first.odds.is_some() {
            return true;
        }
        table.runner.call(|runner| runner.press(None, first.command)).unwrap();
    }
    false
}

/// The first of the phones to have a choice, once all have caught up with the window.
fn whose_turn<'a>(table: &Table, phones: &'a [Browser]) -> &'a Browser {
    let began = Instant::now();
    let can_press = format!("return document.querySelector('{FIRST_CHOICE}') !== null");
    loop {
        phones.iter().for_each(|phone| phone.wait_until("document.body.ariaBusy !== 'true'"));
        if let Some(phone) = phones.iter().find(|phone| phone.run(&can_press) == true) {
            return phone;
        }
        assert!(began.elapsed() < PATIENCE, "nobody can answer {}", table.view().prompt);
    }
}

#[test]
fn two_phones_play_a_whole_race_through_reloads_and_lost_wifi_and_a_card_goes_only_to_its_own() {
    let table = Table::open();
    let race = game(&format!("{RACE}[[player]]\nname = '{MARKUP}'\n[[player]]\nname = 'Blue'\n"));
    let seed = (1..100).find(|seed| has_a_battle(&table, &race, *seed)).unwrap();
    table.practise(&race, seed);
    let phones = [MARKUP, "Blue"].map(|who| table.browser_as(who));
    let others = [json!("table"), json!("watching")].map(|seating| table.join_as(seating));
    assert_eq!(others[0].post("seat", json!({"seating": {"seat": 0}})), 409);
    let mut secrets = 0;
    for press in 0..1000 {
        let phone = whose_turn(&table, &phones);
        let before = table.steps();
        if press == 5 {
            phone.reload();
        } else if press == 8 {
            phone.set_offline(true);
            phone.tap(FIRST_CHOICE, [0.5, 0.5]);
            phone.wait_for_words("does not answer");
            phone.look("remote-offline");
            assert_eq!(table.steps(), before);
            phone.set_offline(false);
            phone.wait_until("document.getElementById('trouble').hidden");
        }
        if table.view().is_waiting {
            secrets += 1;
            phone.wait_for_words("Pick a category");
            let card = phone.text().split_once(" drew ").unwrap().1.split_once(", from").unwrap().0.to_owned();
            let rival = phones.iter().find(|other| !std::ptr::eq(*other, phone)).unwrap();
            rival.wait_for_words("is picking a category");
            let sent = rival.run(
                "const key = localStorage.getItem('key').split(' ')[1];
                return fetch(`screen?phone=${key}&seen=0`).then(reply => reply.text())",
            );
            let elsewhere = [sent, others[0].screen(), others[1].screen(), json!(table.view())];
            // An earlier battle may have named the same card.
            if secrets == 1 {
                assert!(
                    elsewhere
                        .iter()
                        .all(|screen| screen.to_string().contains("picking") && !screen.to_string().contains(&card))
                );
                phone.look("remote-card");
                rival.look("remote-waiting");
            }
        }
        phone.tap(FIRST_CHOICE, [0.5, 0.5]);
        phone.wait_until("document.body.ariaBusy !== 'true'");
        if table.view().outcome.is_some() {
            break;
        }
    }
    assert!(secrets > 0);
    let outcome = table.view().outcome.unwrap();
    for phone in &phones {
        phone.wait_for_words(&outcome.text);
        assert!(phone.text().contains(MARKUP) && phone.run("return document.querySelector('i')").is_null());
    }
    phones[0].look("remote-winner");
}

#[test]
fn a_figure_is_moved_by_a_tap_on_the_plan_while_a_television_only_watches() {
    let table = Table::open();
    let phone = Browser::start(PHONE, None);
    phone.open(&table.link);
    phone.wait_for_words("Choose a game");
    table.practise(&game(SMALL), 1);
    phone.wait_for_words("Who are you?");
    phone.look("remote-chooser");
    phone.press("Red");
    table.runner.call(|runner| runner.press(None, Command::Verdict(0))).unwrap();
    let nova = || table.view().piece(Some(PieceId::of_figure(1))).unwrap().piece.at;
    let before = nova();
    phone.wait_for_words("Red's turn");
    phone.look("remote-turn");
    phone.press("Move");
    phone.wait_for_words("Show me where Nova goes");
    // The plan shows the play area and a margin.
    phone.tap(
        "#table",
        [(before.x + 90.0) / 960.0, (510.0 - before.y) / 600.0].map(|share| share + (0.5 - share) * 0.2),
    );
    phone.wait_until("!document.body.innerText.includes('Show me')");
    assert!((20.0..160.0).contains(&nova().flat_distance_to(before)));
    phone.press("Hint");
    phone.wait_for_words("💡");
    phone.look("remote-hint");

    phone.open("about:blank");
    let television = Browser::start([1280, 720], None);
    television.open(&table.link);
    television.wait_for_words("Red's turn");
    television.look("remote-television");
    assert_eq!(television.run("return document.querySelectorAll('#controls button:not(form *)').length"), 0);
    phone.open(&table.link);
    phone.press("Undo");
    phone.wait_until("!document.querySelector('[aria-label=Redo]').disabled");
    assert_eq!(nova(), before);

    table.runner.call(Runner::close_remotes).unwrap();
    phone.wait_for_words("does not answer");
    assert_eq!(Http::new().send(Method::GET, &table.link, "").0, 0);
}

#[test]
fn every_game_can_be_played_on_a_small_phone() {
    let table = Table::open();
    let phone = Browser::start(PHONE, None);
    for name in ["starter", "miniatures", "heroscape", "dash", &in_repository("fixtures/games/skirmish.toml")] {
        let setup = game_files::open(name, &[], Purpose::Play).unwrap();
        let start =
            if setup.rules == "any" { GameStart::of(setup, 1) } else { GameStart::practice(&setup, 1).unwrap() };
        let rules = start.setup.rules.clone();
        table.runner.call(|runner| runner.begin(start, None)).unwrap().unwrap();
        phone.open(&table.link);
        if name == "starter" {
            phone.press("The whole table");
        }
        for _ in 0..3 {
            let before = table.steps();
            phone.tap("#choices button:not([aria-label^=Move])", [0.5, 0.5]);
            phone.wait_until("document.body.ariaBusy !== 'true'");
            assert!(table.steps() > before, "{name}: {}", phone.text());
        }
        phone.look(&format!("remote-{rules}"));
    }
}

#[test]
fn two_presses_at_once_do_one_thing_and_nothing_can_be_pressed_that_is_not_offered() {
    let table = Table::practising(&game(SMALL));
    let [red, blue, television] =
        [json!({"seat": 0}), json!({"seat": 1}), json!("watching")].map(|seat| table.join_as(seat));
    let roll = json!(json!(Command::Roll).to_string());
    assert_eq!(television.press(&television.screen(), &roll), 403);
    let removal = json!(json!(Command::Remove(PieceId::of_figure(7))).to_string());
    assert_eq!([red.press(&red.screen(), &removal), red.press(&red.screen(), &json!("{"))], [403, 400]);
    assert_eq!(red.post("seat", json!({"seating": "host"})), 422);
    let before = table.steps();
    let screens = [red.screen(), blue.screen()];
    let mut answers = std::thread::scope(|scope| {
        let press = |caller: &Caller, screen| caller.press(screen, &roll);
        let presses = [(&red, &screens[0]), (&blue, &screens[1])];
        presses.map(|(caller, screen)| scope.spawn(move || press(caller, screen))).map(|press| press.join().unwrap())
    });
    answers.sort_unstable();
    assert_eq!((answers, table.steps()), ([204, 409], before + 1));

    let stranger = Caller { key: "0".repeat(32), ..table.join_as(json!("watching")) };
    assert_eq!([stranger.get("screen").0, stranger.get("table").0, stranger.press(&screens[0], &roll)], [410; 3]);
    let join = || red.http.send(Method::POST, &format!("{}join", table.link), "").0;
    assert!((0..20).map(|_| join()).any(|status| status == 503));
}

#[test]
fn a_remote_gets_nothing_from_the_camera_until_that_is_allowed() {
    let table = Table::open();
    let picture = tablesight_camera::read_picture(in_repository("fixtures/scenes/grid.jpg").as_ref()).unwrap();
    let picture = Arc::new(picture);
    let (mut feed, frames) = Frames::live("Test camera");
    table.runner.call(|runner| runner.open_with(Source::Phone, async { Ok(frames) })).unwrap();
    table.runner.call(|runner| runner.begin(GameStart::of(game("rules = 'any'"), 1), None)).unwrap().unwrap();
    for time_s in (0..9000).map(|look| f64::from(look) / 10.0).take_while(|_| table.view().camera.is_none()) {
        feed.frame(Frame { time_s, still: false, picture: picture.clone() });
        std::thread::sleep(Duration::from_millis(10));
    }
    let phone = table.join_as(json!("table"));
    // A plan has a dark margin.
    let shows_room = || {
        let jpeg = phone.get("table").1;
        let grey = opencv::imgcodecs::imdecode(&Mat::from_slice(&jpeg).unwrap(), 0).unwrap();
        *grey.at_2d::<u8>(1, 1).unwrap() > 30
    };
    assert_eq!((shows_room(), phone.get("portrait/0").0), (false, 404));
    let portrait = Mat::new_rows_cols_with_default(8, 8, CV_8UC3, Scalar::all(99.0)).unwrap();
    table
        .runner
        .call(|runner| runner.show_remotes_pictures(Some(vec![("Rex".into(), Picture::from_bgr(portrait))])))
        .unwrap();
    assert_eq!((shows_room(), phone.get("portrait/0").0), (true, 200));
    table.runner.call(|runner| runner.show_remotes_pictures(None)).unwrap();
    assert_eq!((shows_room(), phone.get("portrait/0").0), (false, 404));
}
