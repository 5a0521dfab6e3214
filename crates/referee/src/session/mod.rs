//! One table, from the first frame to the winner: measuring, laying out, playing, correcting and restoring.

mod client;
mod novelty;
mod survey;

use std::collections::BTreeMap;

use serde::Serialize;

use tablesight_core::geometry::{GameFromVision, VisionFrame};
use tablesight_core::observation::Observation;
use tablesight_core::table::PieceId;
use tablesight_games::{Plan, Problem, Refusal, Rules, Seat};

pub use self::client::{ClientId, Press};
pub use self::survey::{LaidTable, MeasuringConfig, Survey};

use self::client::Client;
use crate::command::Command;
use crate::computer::{PlanId, PlanPurpose, PlanRequest};
use crate::format::{GameSummary, Record};
use crate::log::{Entry, GameStart};
use crate::play::Referee;
use crate::seating::{Answerers, Seating};
use crate::selection::Selection;
use crate::view::View;

/// It takes one input at a time and returns what is to be done about it. The same inputs always give the same effects.
#[derive(Clone)]
pub struct Session {
    config: MeasuringConfig,
    /// The latest observation that was news.
    seen: Observation<VisionFrame>,
    /// The same, in the frame of the game. With no game, the two frames are one.
    observation: Observation,
    /// Frames have stopped, so the observation is out of date.
    is_camera_lost: bool,
    stage: SessionStage,
    clients: BTreeMap<ClientId, Client>,
    clients_joined: usize,
    games_begun: u64,
}

#[derive(Clone)]
enum SessionStage {
    Measuring,
    Laying { start: Box<GameStart>, rules: &'static dyn Rules },
    Playing(Box<GameInProgress>),
}

#[derive(Clone)]
struct GameInProgress {
    referee: Referee,
    /// How far the game had come when the clients' selections were last cleared.
    beats: usize,
    /// The plan that has been asked for and has not come.
    awaited_plan: Option<PlanId>,
}

/// Work for whoever has threads and files.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Add this to the game's recording.
    Log(Box<Record>),
    /// Have this thought through, and hand the result to [`Session::take_plan`].
    Plan(Box<PlanRequest>),
}

#[derive(Debug)]
pub struct Pressed {
    pub reply: Reply,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// Why. If it is the rules that refuse, the client's view says so too.
    Refused(String),
    /// It was meant for choices that are no longer on offer, and did nothing.
    Stale,
}

/// What one client may see. It never holds an observation, which may show a secret.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SessionView {
    Measuring(Survey),
    Laying { survey: Survey, laid: Box<LaidTable> },
    Playing(Box<View>),
}

impl Session {
    pub fn new(config: MeasuringConfig) -> Self {
        Self {
            config,
            seen: Observation::default(),
            observation: Observation::default(),
            is_camera_lost: false,
            stage: SessionStage::Measuring,
            clients: BTreeMap::new(),
            clients_joined: 0,
            games_begun: 0,
        }
    }

    /// A game in progress keeps the stick and terrain that it has.
    pub fn configure(&mut self, config: MeasuringConfig) {
        self.config = config;
    }

    pub fn join(&mut self) -> ClientId {
        self.join_as(Seating::Host)
    }

    /// A remote, which watches until it [`sit`](Self::sit)s.
    pub fn join_to_watch(&mut self) -> ClientId {
        self.join_as(Seating::Watching)
    }

    fn join_as(&mut self, seating: Seating) -> ClientId {
        let id = ClientId(self.clients_joined);
        self.clients_joined += 1;
        self.clients.entry(id).or_default().sit(seating);
        self.refresh_views();
        id
    }

    /// Frees its seat. It must not be used again.
    pub fn dismiss(&mut self, client: ClientId) {
        self.clients.remove(&client);
        self.refresh_views();
    }

    pub fn seating(&self, client: ClientId) -> Seating {
        self.clients[&client].seating
    }

    pub fn sit(&mut self, client: ClientId, seating: Seating) -> Result<(), Refusal> {
        if self.seating(client) == seating {
            return Ok(());
        }
        let mut person = None;
        if let Seating::Seat(seat) = seating {
            person = self.referee().and_then(|referee| people_of(referee).into_iter().nth(seat)?);
            Refusal::unless(person.is_some(), || "No person has that seat in this game.".into())?;
            let is_free = !self.taken_seats().contains(&seat);
            Refusal::unless(is_free, || "Another phone has that seat. It can be freed on the computer.".into())?;
        }
        let client = self.clients.entry(client).or_default();
        client.sit(seating);
        client.person = person;
        self.refresh_views();
        Ok(())
    }

    /// Those that have clients of their own.
    pub fn taken_seats(&self) -> Vec<Seat> {
        let seat_of = |client: &Client| if let Seating::Seat(seat) = client.seating { Some(seat) } else { None };
        self.clients.values().filter_map(seat_of).collect()
    }

    /// The latest one that was news, in the game's frame.
    pub fn observation(&self) -> &Observation {
        &self.observation
    }

    /// `None` unless a game is being played.
    pub fn referee(&self) -> Option<&Referee> {
        match &self.stage {
            SessionStage::Playing(play) => Some(&play.referee),
            _ => None,
        }
    }

    /// Whether vision should look for dice.
    pub fn expects_dice(&self) -> bool {
        match &self.stage {
            SessionStage::Measuring => false,
            SessionStage::Laying { start, .. } => start.camera_dice,
            SessionStage::Playing(play) => play.referee.start().camera_dice,
        }
    }

    pub fn view(&self, client: ClientId) -> SessionView {
        if let Some(view) = self.play_view(client) {
            return SessionView::Playing(view.clone().into());
        }
        let survey = self.survey().unwrap_or_default();
        match self.laid_table() {
            Some(laid) => SessionView::Laying { survey, laid: laid.into() },
            None => SessionView::Measuring(survey),
        }
    }

    /// `None` unless a game is being played.
    pub fn play_view(&self, client: ClientId) -> Option<&View> {
        self.referee().map(|_| &self.clients[&client].view)
    }

    pub fn survey(&self) -> Result<Survey, Problem> {
        self.config.survey(&self.observation)
    }

    /// `None` unless the table is being laid.
    pub fn laid_table(&self) -> Option<LaidTable> {
        let SessionStage::Laying { rules, .. } = self.stage else { return None };
        Some(LaidTable::of(self.start_as_laid()?.setup, rules))
    }

    /// What to [`begin`](Self::begin) with, for the game that is being laid.
    pub fn start_as_laid(&self) -> Option<GameStart> {
        let SessionStage::Laying { start, .. } = &self.stage else { return None };
        let table = &self.observation.table;
        Some(GameStart {
            setup: self.config.lay(&start.setup, table),
            corners: table.corners.clone(),
            ..*start.clone()
        })
    }

    /// `None` if it differs from the last by too little to matter, and so is dropped.
    pub fn observe(&mut self, observation: &Observation<VisionFrame>) -> Option<Vec<Effect>> {
        if !novelty::is_news(observation, &self.seen) {
            return None;
        }
        self.seen.clone_from(observation);
        Some(self.show_table())
    }

    /// While the camera is lost, play goes on by hand.
    pub fn set_camera_lost(&mut self, is_lost: bool) -> Vec<Effect> {
        self.is_camera_lost = is_lost;
        self.show_table()
    }

    /// Checks the table against a game that has no pieces yet. Any game in progress must have been left.
    pub fn lay_out(&mut self, start: GameStart, rules: &'static dyn Rules) {
        self.stage = SessionStage::Laying { start: start.into(), rules };
    }

    /// Any game in progress must have been left.
    pub fn begin(&mut self, start: GameStart, rules: &dyn Rules) -> Result<Vec<Effect>, Problem> {
        Ok(self.play(Referee::new(start, rules)?))
    }

    /// Carries on from a log. On a real table it first shows where every piece goes.
    pub fn resume<'a>(
        &mut self,
        start: GameStart,
        rules: &dyn Rules,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Vec<Effect>, Problem> {
        Ok(self.play(Referee::resume(start, rules, entries)?))
    }

    /// Forgets where the pieces were seen, and shows where each goes, as resuming does.
    pub fn restore(&mut self) -> Vec<Effect> {
        if let SessionStage::Playing(play) = &mut self.stage {
            play.referee.restore();
        }
        self.show_table()
    }

    /// Goes back to measuring, and closes the log of any game.
    pub fn leave(&mut self) -> Vec<Effect> {
        let left = std::mem::replace(&mut self.stage, SessionStage::Measuring);
        self.align_observation();
        match left {
            SessionStage::Playing(play) => {
                vec![Effect::Log(Record::Closed(GameSummary::of(play.referee.game())).into())]
            }
            _ => Vec::new(),
        }
    }

    pub fn press(&mut self, Press { client, revision, command }: Press) -> Pressed {
        let stale = Pressed { reply: Reply::Stale, effects: Vec::new() };
        let SessionStage::Playing(play) = &mut self.stage else { return stale };
        let Some(Client { seating, selection, view, .. }) = self.clients.get_mut(&client) else { return stale };
        if revision.is_some_and(|revision| revision != view.revision) {
            return stale;
        }
        if !seating.permits(&command, view) {
            return Pressed { reply: Reply::Refused("That is not yours to press just now.".into()), ..stale };
        }
        let outcome = match play.referee.resolve(command.clone(), selection) {
            Ok(Some(resolved)) => play.referee.command(resolved),
            other => other.map(drop),
        };
        let refusal = outcome.err().map(|why| why.to_string());
        if let Command::UseTypedDice(_) | Command::UseCameraDice = command {
            for client in self.clients.values_mut() {
                client.selection.dice.clear();
            }
        }
        self.clear_selections_after_a_step();
        let selection = &mut self.clients.entry(client).or_default().selection;
        match command {
            Command::Select(piece) => selection.piece = piece,
            Command::Flip(_) if refusal.is_none() => selection.is_peeking = true,
            _ => {}
        }
        selection.refusal.clone_from(&refusal);
        Pressed { reply: refusal.map_or(Reply::Done, Reply::Refused), effects: self.catch_up() }
    }

    /// Takes the result of a [`PlanRequest`], or why there is none. It is dropped if play has moved on.
    pub fn take_plan(&mut self, id: PlanId, plan: Result<Plan, String>) -> Vec<Effect> {
        match &mut self.stage {
            SessionStage::Playing(play) if play.awaited_plan == Some(id) => {
                play.awaited_plan = None;
                match id.purpose {
                    PlanPurpose::Play(_) => play.referee.take_plan(plan),
                    PlanPurpose::Hint(piece) => self.improve_hints(piece, plan.ok().as_ref()),
                }
                self.catch_up()
            }
            _ => Vec::new(),
        }
    }

    /// If the thinking came to nothing, the first thought stands.
    fn improve_hints(&mut self, piece: Option<PieceId>, better: Option<&Plan>) {
        let hints = self.clients.values_mut().filter_map(|client| client.selection.hint.as_mut());
        for hint in hints.filter(|hint| hint.piece == piece) {
            hint.is_first_thought = false;
            hint.plan = better.unwrap_or(&hint.plan).clone();
        }
    }

    fn play(&mut self, referee: Referee) -> Vec<Effect> {
        self.games_begun += 1;
        let people = people_of(&referee);
        self.clients.values_mut().for_each(|client| client.enter_game(&people));
        self.stage = SessionStage::Playing(
            GameInProgress { beats: referee.history().beats(), referee, awaited_plan: None }.into(),
        );
        self.show_table()
    }

    fn show_table(&mut self) -> Vec<Effect> {
        let mut effects = Vec::new();
        match &mut self.stage {
            SessionStage::Playing(play) if self.is_camera_lost => play.referee.lose_camera(),
            SessionStage::Playing(play) => {
                let earlier = play.referee.camera().cloned();
                play.referee.judge_picture(&self.seen.notices);
                play.referee.observe(&self.seen.table, self.seen.camera.as_ref());
                play.referee.observe_dice(self.seen.dice.as_deref());
                if let Some(camera) = play.referee.camera().filter(|camera| earlier.as_ref() != Some(camera)) {
                    effects.push(Effect::Log(Record::Camera(camera.clone()).into()));
                }
            }
            SessionStage::Measuring | SessionStage::Laying { .. } => {}
        }
        self.align_observation();
        effects.extend(self.catch_up());
        effects
    }

    fn align_observation(&mut self) {
        let transform = self.referee().map_or_else(GameFromVision::identity, Referee::game_from_vision);
        self.observation = self.seen.in_frame(&transform);
    }

    /// Brings the views up to date with the game, and gives what it has left to be done.
    fn catch_up(&mut self) -> Vec<Effect> {
        self.clear_selections_after_a_step();
        let SessionStage::Playing(play) = &mut self.stage else { return Vec::new() };
        let entries = play.referee.take_entries();
        let mut effects: Vec<_> = entries.into_iter().map(|entry| Effect::Log(Record::Play(entry).into())).collect();
        let mut hints = self.clients.values().filter_map(|client| client.selection.hint.as_ref());
        let request = play.referee.plan_request(self.games_begun, hints.find(|hint| hint.is_first_thought));
        let earlier = std::mem::replace(&mut play.awaited_plan, request.as_ref().map(|request| request.id));
        if let Some(request) = request.filter(|request| Some(request.id) != earlier) {
            effects.push(Effect::Plan(request.into()));
        }
        self.refresh_views();
        effects
    }

    fn refresh_views(&mut self) {
        let SessionStage::Playing(play) = &self.stage else { return };
        let taken = self.taken_seats();
        let has_remotes = self.clients.values().any(|client| client.seating != Seating::Host);
        let answerers = if has_remotes { play.referee.answerers() } else { Answerers::default() };
        for client in self.clients.values_mut() {
            client.refresh(&play.referee, &answerers, &taken);
        }
    }

    fn clear_selections_after_a_step(&mut self) {
        let SessionStage::Playing(play) = &mut self.stage else { return };
        if play.beats != play.referee.history().beats() {
            play.beats = play.referee.history().beats();
            for client in self.clients.values_mut() {
                client.selection = Selection::default();
            }
        }
    }
}

/// Each seat's name, unless the computer has it.
fn people_of(referee: &Referee) -> Vec<Option<String>> {
    let seats = referee.game().view().seats.into_iter().enumerate();
    seats.map(|(seat, player)| (!referee.start().computers.contains_key(&seat)).then_some(player.name)).collect()
}
