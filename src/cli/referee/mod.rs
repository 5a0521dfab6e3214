//! `referee`: a whole game with no window, with events on standard output and presses on standard input.

mod buttons;
mod output;
mod presses;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};

use tablesight_camera::{Source, SourceOptions};
use tablesight_core::geometry::Length;
use tablesight_core::text::on_one_line;
use tablesight_games::{Purpose, Setup};
use tablesight_referee::{Command, DiceSource, GameStart, Reply};
use tablesight_runtime::game_files;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};
use tablesight_runtime::settings::Settings;
use tablesight_vision::LOOKS_PER_SECOND;

use self::output::Output;
use self::presses::{Presses, TypedPress};
use super::phone_flags::{ListenFlag, invite_camera, invite_remotes};
use super::table_flags::{PictureFlags, saved_settings};

/// The id that begins a game on a table that is not fully laid.
const START_ANYWAY: &str = "start-anyway";
/// The id that frees the seats of phones that have gone away.
const FREE_SEATS: &str = "free-seats";
/// For remotes to fetch the end of the game, before the program ends too.
const TIME_TO_SHOW_WINNER: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// A video, a folder of pictures, camera:N, camera:NAME, phone, or an http or rtsp address
    source: Source,
    /// A game file or a built-in game
    #[arg(long)]
    game: String,
    /// Add a scenario or an option to the game
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// Who rolls
    #[arg(long, value_enum, default_value_t = Roller::Screen)]
    dice: Roller,
    /// Decides the screen's dice [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Save the game as a new recording, which the window can replay or carry on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The length of one stick, such as 230mm or 9in [default: the game file's, or else the saved one]
    #[arg(long, value_name = "LENGTH")]
    stick: Option<Length>,
    #[command(flatten)]
    picture: PictureFlags,
    /// Let phones join as remotes
    #[arg(long)]
    phones: bool,
    #[command(flatten)]
    listen: ListenFlag,
    /// List the buttons whenever they change, and not only for a question
    #[arg(long)]
    buttons: bool,
    /// Print each event and question as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Roller {
    /// The program, as soon as a roll is due
    Screen,
    /// The players, who are asked what their dice show
    Typed,
    /// The players, whose dice are read on the table
    Camera,
}

pub fn run(args: Args) -> Result<()> {
    let settings = saved_settings()?;
    let game = game_files::open(&args.game, &args.with, Purpose::Play)?;
    let game = Setup { stick: settings.stick_for(&game, args.stick), ..game };
    if let Some(path) = &args.record {
        let is_free = path.symlink_metadata().is_err();
        ensure!(is_free, "{} already exists and is left as it is. Choose another name", path.display());
    }
    let mut runner = Runner::new(TableConfig::new(game.clone(), args.picture.vision_config(&game, &settings)?))?;
    let presses = Presses::from_standard_input(runner.remote());
    let (phone, remotes) = args.listen.camera_and_remotes(Some(&args.source), args.phones);
    if args.phones {
        invite_remotes(&runner.open_remotes(remotes)?.link);
    }
    let options = SourceOptions {
        per_second: Some(LOOKS_PER_SECOND),
        locks: settings.locks(),
        phone,
        ..SourceOptions::default()
    };
    let mut start = GameStart::of(game, args.seed.unwrap_or_else(rand::random));
    start.set_dice(match args.dice {
        Roller::Screen => DiceSource::Screen,
        Roller::Typed => DiceSource::Typed,
        Roller::Camera => DiceSource::Camera,
    });
    runner.watch_dice(args.dice == Roller::Camera);
    runner.open(args.source.clone(), options);
    runner.lay_out(start.clone())?;

    let mut table = Headless { args: &args, settings, start, runner, presses, output: None, told: Vec::new() };
    let followed = table.follow();
    followed.and(table.finish())
}

/// The command line as a client of the session.
struct Headless<'a> {
    args: &'a Args,
    settings: Settings,
    start: GameStart,
    runner: Runner,
    presses: Presses,
    /// `None` while the table is being laid.
    output: Option<Output>,
    /// What is wrong, and has been said.
    told: Vec<String>,
}

impl Headless<'_> {
    fn follow(&mut self) -> Result<()> {
        let is_live = self.args.source.is_live();
        loop {
            let mut is_news = false;
            match self.runner.next_event() {
                RunnerEvent::Opened(_) if is_live => self.runner.stop_at_signal(),
                RunnerEvent::Frame { observation, .. } => is_news = observation.is_some(),
                RunnerEvent::Warning(sentence) | RunnerEvent::Trouble(sentence) => eprintln!("{sentence}"),
                RunnerEvent::Recovered if is_live => eprintln!("The camera is back."),
                RunnerEvent::Listening(link) => invite_camera(&link),
                RunnerEvent::Failed(error) => return Err(error),
                RunnerEvent::Ended | RunnerEvent::Stopped => break,
                _ => {}
            }
            if self.output.is_none() {
                self.begin_if_laid(is_news)?;
            }
            self.play()?;
            // Nobody is laying the table in a file, so what it lacks is said once, at its end.
            if (is_news && is_live) || self.output.is_some() {
                self.tell_faults();
            }
            let is_unread = self.output.as_ref().is_some_and(|output| !output.has_reader());
            let is_over = self.runner.view().is_some_and(|view| view.outcome.is_some());
            if is_over && self.args.phones {
                let deadline = Instant::now() + TIME_TO_SHOW_WINNER;
                while self.runner.next_event_before(deadline).is_some() {}
            }
            if is_over || (is_unread && self.args.record.is_none()) {
                return Ok(());
            }
        }
        if self.output.is_none() {
            eprintln!("The table was never fully laid, so no game began. {}", self.faults().join(" "));
        }
        Ok(())
    }

    fn begin_if_laid(&mut self, is_news: bool) -> Result<()> {
        if self.runner.session().observation().camera.is_none() {
            return Ok(());
        }
        if is_news {
            self.recall_board()?;
        }
        let is_ready = is_news && self.runner.session().laid_table().is_some_and(|laid| laid.is_ready());
        if !(is_ready || self.take_due_press(|press| press.button == START_ANYWAY).is_some()) {
            return Ok(());
        }
        self.runner.begin_as_laid(self.args.record.as_deref())?;
        if let Some(recording) = self.runner.recording() {
            self.output = Some(Output::new(&recording.header.start, self.args.json, self.args.buttons)?);
        }
        Ok(())
    }

    /// A board lies where its corners were last clicked in the window, unless the game file says where.
    fn recall_board(&mut self) -> Result<()> {
        let setup = &self.start.setup;
        if self.runner.live_layout().is_none() || !setup.board_corners.is_empty() {
            return Ok(());
        }
        let observation = self.runner.session().observation();
        if let Some(corners) = setup.board().and_then(|placed| self.settings.corners_of(&placed.board, observation)) {
            let mut start = self.start.clone();
            start.setup.board_corners = corners;
            self.runner.lay_out(start)?;
        }
        Ok(())
    }

    /// Rolls the screen's dice and makes the presses that are due, telling what comes of each.
    fn play(&mut self) -> Result<()> {
        loop {
            let (Some(output), Some(view), Some(recording)) =
                (&mut self.output, self.runner.view(), self.runner.recording())
            else {
                return Ok(());
            };
            output.tell_events(recording)?;
            if view.outcome.is_some() {
                return output.tell_end();
            }
            let roll = view.buttons.iter().map(|button| &button.command).find(|command| **command == Command::Roll);
            if let Some(command) = view.automatic.as_ref().or(roll).cloned() {
                if let Reply::Refused(why) = self.runner.press(None, command) {
                    bail!("the game cannot go on by itself. {why}");
                }
                continue;
            }
            let time_s = self.runner.recording_time_s();
            output.ask(view, &buttons::named(view), time_s)?;
            let Some(press) = self.take_due_press(|_| true) else { return Ok(()) };
            if let Err(why) = self.press(&press) {
                eprintln!("The press on line {} does nothing. {why}", press.line);
            }
        }
    }

    fn take_due_press(&mut self, is_wanted: impl Fn(&TypedPress) -> bool) -> Option<TypedPress> {
        let now_s = if self.args.source.is_live() { f64::MAX } else { self.runner.frame_s() };
        // Times are printed to the millisecond.
        self.presses.take_if(|press| press.time_s - 1e-3 <= now_s && is_wanted(press))
    }

    fn press(&mut self, press: &TypedPress) -> Result<()> {
        if press.button == FREE_SEATS {
            let phones = self.runner.remotes_status().into_iter().flat_map(|status| status.phones);
            phones.filter(|phone| !phone.is_connected).for_each(|phone| self.runner.free_seat(phone.client));
            return Ok(());
        }
        let offered = self.runner.view().map(buttons::named).unwrap_or_default();
        let Some(button) = buttons::find(&offered, &press.button) else {
            let ids: Vec<&str> = offered.iter().map(|button| button.id.as_str()).collect();
            bail!("There is no button \"{}\" just now. Press one of: {}.", on_one_line(&press.button), ids.join(", "));
        };
        let command = match (&button.command, press.place) {
            (Command::Aim(piece), Some(to)) => Command::Move { piece: *piece, to },
            (Command::Aim(_), None) => bail!("Say where, with \"x_mm\" and \"y_mm\"."),
            (command, _) => command.clone(),
        };
        match self.runner.press(None, command) {
            Reply::Refused(why) => Err(anyhow!(why)),
            Reply::Done | Reply::Stale => Ok(()),
        }
    }

    /// What is wrong with the camera's view, the laid table or the recording.
    fn faults(&self) -> Vec<String> {
        let observation = self.runner.session().observation();
        let mut faults: Vec<String> = observation.notices.iter().map(ToString::to_string).collect();
        if let Some(laid) = self.runner.session().laid_table().filter(|_| observation.camera.is_some()) {
            faults.extend(laid.checks.into_iter().filter(|check| !check.ok).map(|check| check.text));
            faults.push(format!("To begin with the table as it is, press {START_ANYWAY}."));
        }
        faults.extend(self.runner.saving().current.and_then(|status| status.trouble));
        faults
    }

    fn tell_faults(&mut self) {
        let faults = self.faults();
        for fault in faults.iter().filter(|fault| !self.told.contains(fault)) {
            eprintln!("{fault}");
        }
        self.told = faults;
    }

    fn finish(mut self) -> Result<()> {
        if let Some(press) = self.presses.take_if(|_| true) {
            eprintln!("The presses from line {} on were not made, as play had stopped by then.", press.line);
        }
        self.runner.leave();
        match (&self.args.record, self.runner.save()) {
            (Some(path), Err(cause)) => bail!("{} is not saved: {cause}. Choose another place for it", path.display()),
            _ => Ok(()),
        }
    }
}
