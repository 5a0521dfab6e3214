//! How time and memory grow when an input is ten times its usual size.
//!
//! `cargo bench --bench scaling`. The figures are in docs/performance.md. Memory is the most that Rust's heap grew by,
//! which leaves out what OpenCV and AprilTag hold.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cpu_time::ProcessTime;
use opencv::core::{Mat, Size};
use opencv::imgproc;
use peak_alloc::PeakAlloc;
use tempfile::TempDir;

use tablesight_camera::read_picture;
use tablesight_core::geometry::Spot;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_frame::{Frame, Picture};
use tablesight_games::{AnyGame, Purpose, Request, SeededRng, Simulation, Strength, heroscape, registry};
use tablesight_kit::{FigureLabel, Kit, Part};
use tablesight_referee::{ClientId, Command, Entry, GameStart, Line, MeasuringConfig, Press, Record, Session};
use tablesight_runtime::acting::Filmed;
use tablesight_runtime::family_record::FamilyRecord;
use tablesight_runtime::recording::{Library, Recording, Timeline};
use tablesight_runtime::toys::{Toy, ToyBox, cut_portrait};
use tablesight_sim::{Prop, PropKind, Scene};
use tablesight_vision::{Pipeline, PipelineSettings};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    println!("| Work | Usual size | Its time | Time at 10x | Memory at 10x |\n|---|---|---|---|---|");
    let advise = |text: &String| Ok(registry::read(text, &[], Purpose::Advise)?.advise()?);
    compare("Advice, by tokens", "20 tokens", |times| Ok(position(9, 20 * times, 3)), advise)?;
    compare("Advice, by figures", "9 figures", |times| Ok(position(9 * times, 20, 3)), advise)?;
    compare("Advice, by scenery", "5 boxes", |times| Ok(position(9, 20, 5 * times)), advise)?;
    compare("A hint, by board", "748 squares", |times| Ok(board(times)), |text| first_hint(text))?;
    compare(
        "Reading a sheet",
        "100 cards",
        |times| Ok(sheet(100 * times)),
        |text| Ok(heroscape::FORM.read_sheet(text.as_bytes())?),
    )?;
    compare("Opening a recording", "one game", log, |bytes| Timeline::of(Recording::parse(bytes, Path::new(""))?))?;
    compare(
        "Simulating",
        "2 games",
        |times| Ok(2 * times as u64),
        |games| (0..*games).try_for_each(|game| simulation(game).map(|game| game.for_each(drop))),
    )?;
    let whole_game = |tokens: usize| -> Result<Simulation> {
        let setup = registry::read(&position(6, tokens, 0), &[], Purpose::Advise)?;
        Ok(Simulation::new(&setup, &[Strength::Best], SeededRng::seeded(1))?)
    };
    let play = |game: &Simulation| Ok(game.clone().count());
    compare("A whole game, by tokens", "20 tokens", |times| whole_game(20 * times), play)?;
    compare("Recording it", "20 tokens", |times| whole_game(20 * times), |game| Filmed::of(game.clone()))?;
    let decide = |game: &AnyGame| Ok(game.plan(Strength::Expert, &mut SeededRng::seeded(1)));
    let at_first_decision = |mut game: Simulation| {
        while !matches!(game.game().request(), Request::Decision(_)) && game.next().is_some() {}
        game.game().clone()
    };
    compare("An expert's decision", "20 tokens", |times| whole_game(20 * times).map(at_first_decision), decide)?;
    compare("Opening the toy box", "20 toys", toy_box, |folder| {
        Ok(ToyBox::load(Some(folder.path())).0.portraits().count())
    })?;
    compare("The family record", "100 games", library, |folder| FamilyRecord::of(&Library::in_folder(folder.path())))?;
    compare("Reading dice", "6 dice", dice, |pixels| look(pixels, true))?;
    compare(
        "A press, by phones",
        "2 screens",
        |times| screens(2 * times),
        |(session, client)| {
            let press = Press { client: *client, revision: None, command: Command::Verdict(0) };
            Ok(session.clone().press(press))
        },
    )?;
    compare("Printing cards", "9 figures", |times| Ok(cards(9 * times as u8)), Kit::pdf)?;
    compare("Measuring a photograph", "2 megapixels", photograph, |pixels| look(pixels, false))
}

fn look(pixels: &Mat, reads_dice: bool) -> Result<impl Sized + use<>> {
    let mut pipeline = Pipeline::new(PipelineSettings::default())?;
    pipeline.watch_dice(reads_dice);
    pipeline.look(&Frame { time_s: 0.0, still: true, picture: Arc::new(Picture::from_bgr(pixels.clone())) })
}

fn compare<I, O>(
    name: &str,
    usual: &str,
    make: impl Fn(usize) -> Result<I>,
    work: impl Fn(&I) -> Result<O>,
) -> Result<()> {
    let cost = |times| -> Result<(Duration, usize)> {
        let input = make(times)?;
        let mut best = (Duration::MAX, usize::MAX);
        for _ in 0..5 {
            HEAP.reset_peak_usage();
            let start = ProcessTime::now();
            let held = HEAP.current_usage();
            black_box(work(&input)?);
            best = (best.0.min(start.elapsed()), best.1.min(HEAP.peak_usage().saturating_sub(held)));
        }
        Ok(best)
    };
    let small = cost(1)?;
    let large = cost(10)?;
    let time = large.0.div_duration_f64(small.0);
    let memory = large.1 as f64 / small.1 as f64;
    println!("| {name} | {usual} | {:.1?} | {time:.1}x | {memory:.1}x |", small.0);
    Ok(())
}

/// Half of the figures are heroes and half are enemies. The table grows to hold everything.
fn position(figures: usize, tokens: usize, boxes: usize) -> String {
    let mut rng = SeededRng::seeded(1);
    let side = 180.0 * ((figures + tokens + boxes) as f64).sqrt();
    let mut place = || [(); 2].map(|()| rng.between(0.0, side).round());
    let mut text = String::from("rules = \"galactic-heroes\"\n[[player]]\n");
    for figure in 1..=figures {
        let heading = if figure % 2 == 0 { "enemy" } else { "player.hero" };
        text += &format!("[[{heading}]]\nfigure = {figure}\nat = {:?}\n", place());
    }
    text.extend((0..tokens).map(|_| format!("[[token]]\nat = {:?}\n", place())));
    for [x, y] in (0..boxes).map(|_| place()) {
        let outline = [[x, y], [x + 80.0, y], [x + 80.0, y + 60.0], [x, y + 60.0]];
        text += &format!("[[scenery]]\nheight = \"60 mm\"\noutline = {outline:?}\n");
    }
    text
}

fn board(times: usize) -> String {
    let (columns, rows) = if times == 1 { (34, 22) } else { (100, 75) };
    let square = |column: usize, row: usize| if (7 * column + 3 * row).is_multiple_of(23) { '#' } else { '.' };
    let terrain: String = (0..rows).flat_map(|row| (0..columns).map(move |x| square(x, row)).chain(['\n'])).collect();
    format!("rules = \"miniatures\"\n[board]\ngrid = \"squares\"\nterrain = '''\n{terrain}'''")
}

fn first_hint(text: &str) -> Result<Option<()>> {
    let setup = registry::read(text, &[], Purpose::Play)?;
    let mut steps = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(1))?;
    Ok(steps.find_map(|step| step.plan?.moves.map(drop)))
}

fn sheet(cards: usize) -> String {
    let rows = (0..cards).map(|card| format!("Trooper {card};30;15;4;20\n"));
    String::from("Name;HP;Defense;Attack;Damage\n") + &rows.collect::<String>()
}

fn simulation(game: u64) -> Result<Simulation> {
    let setup = registry::built_in("galactic-heroes", &[], None)?;
    Ok(Simulation::new(&setup, &[Strength::Fair; 2], SeededRng::stream(1, game))?)
}

/// One game, undone to its start and played again.
fn log(times: usize) -> Result<Vec<u8>> {
    let mut recording = Filmed::of(simulation(0)?)?.recording;
    let undo = Line { time_s: 0.0, record: Record::Play(Entry::Rewind { keep: 0 }) };
    let game: Vec<_> = [undo].into_iter().chain(recording.lines).map(|line| Line { time_s: 0.0, ..line }).collect();
    recording.lines = game.iter().cycle().take(times * game.len()).cloned().collect();
    Ok(recording.to_bytes())
}

fn toy_box(times: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    let (mut toy_box, _) = ToyBox::load(Some(folder.path()));
    let portrait = cut_portrait(&Picture::from_bgr(photograph(1)?), [400.0, 400.0, 160.0])?;
    for number in 0..20 * times {
        toy_box.save(Toy { name: format!("Toy {number}"), ..Toy::on_card(1, "jedi") }, Some(&portrait))?;
    }
    Ok(folder)
}

fn library(times: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    let mut recording = Filmed::of(simulation(0)?)?.recording;
    recording.header.simulated = false;
    let bytes = recording.to_bytes();
    (0..100 * times).try_for_each(|game| std::fs::write(folder.path().join(format!("{game}.rec")), &bytes))?;
    Ok(folder)
}

fn dice(times: usize) -> Result<Mat> {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(900.0, 0.0), at(900.0, 500.0), at(0.0, 500.0)], (1920, 1080));
    scene.props.extend((0..6 * times as u8).map(|number| {
        let die = PropKind::Die { value: u16::from(number % 6 + 1), colour: [236, 234, 226], edge_mm: 16 };
        let place = at(150.0 + 60.0 * f64::from(number % 10), 100.0 + 60.0 * f64::from(number / 10));
        Prop::new(PieceId(900 + u32::from(number)), die, place)
    }));
    Ok(scene.picture()?.colour()?.clone())
}

/// A game that has just begun, with the window and some remotes.
fn screens(count: usize) -> Result<(Session, ClientId)> {
    let setup = simulation(0)?.layout().setup.clone();
    let rules = registry::find(&setup.rules)?;
    let mut session = Session::new(MeasuringConfig { rules, game: setup.clone(), drawn: Terrain::default() });
    let window = session.join();
    for _ in 1..count {
        session.join_to_watch();
    }
    session.begin(GameStart::of(setup, 1), rules)?;
    Ok((session, window))
}

fn cards(figures: u8) -> Kit {
    let figures = (1..=figures).map(|figure| (figure, FigureLabel::usual(figure))).collect();
    Kit { figures, parts: [Part::Figures].into(), ..Kit::default() }
}

fn photograph(times: usize) -> Result<Mat> {
    let picture = read_picture(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/scenes/scenery.jpg"))?;
    let mut pixels = Mat::default();
    let scale = (times as f64).sqrt();
    imgproc::resize(picture.colour()?, &mut pixels, Size::default(), scale, scale, imgproc::INTER_CUBIC)?;
    Ok(pixels)
}
