//! Where the family's boards and cards are kept: `boards/GAME/NAME.toml` and `cards/GAME.toml`, beside the settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Game;
use crate::app::model::sentence;
use crate::game_files;
use crate::games::cards::{self, Card, MOST_CARDS};
use crate::games::{Choices, Menu, Problem, Rules, Setup, registry};
use crate::geometry::board::Board;
use crate::settings::Settings;
use crate::source::write_whole;

/// In letters, of a board's name in its file's name.
const LONGEST_FILE_NAME: usize = 40;

#[derive(Clone, Default, PartialEq)]
pub struct Shelves {
    folder: Option<PathBuf>,
    by_game: BTreeMap<&'static str, Shelf>,
}

#[derive(Clone, Default, PartialEq)]
struct Shelf {
    boards: BTreeMap<PathBuf, Board>,
    cards: Vec<Card>,
}

impl Shelves {
    /// Also gives a sentence about each file that cannot be read, which is left as it is.
    pub fn load(folder: Option<&Path>) -> (Self, Vec<String>) {
        let (mut shelves, mut faults) = (Self { folder: folder.map(Into::into), ..Self::default() }, Vec::new());
        let mut report = |error: anyhow::Error| faults.push(sentence(&format!("{error:#}")));
        for game in registry::GAMES.iter().filter_map(|rules| rules.workshop()) {
            let listed = shelves.board_folder(game).ok().and_then(|folder| fs::read_dir(folder).ok());
            let files = listed.into_iter().flatten().flatten().map(|entry| entry.path());
            let files = files
                .filter(|path| path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
            let read = |path: PathBuf| {
                let mut board = game_files::read_board(&path).map_err(&mut report).ok()?;
                if board.name.trim().is_empty() {
                    board.name = path.file_stem()?.display().to_string();
                }
                Some((path, board))
            };
            let boards = files.filter_map(read).collect();
            let cards = shelves.stored_cards(game).map_err(&mut report).unwrap_or_default();
            shelves.by_game.insert(game.rules(), Shelf { boards, cards });
        }
        (shelves, faults)
    }

    pub fn boards(&self, game: Game) -> Vec<&Board> {
        self.by_game.get(game.rules()).into_iter().flat_map(|shelf| shelf.boards.values()).collect()
    }

    pub fn chosen(&self, game: Game, settings: &Settings) -> Option<&Board> {
        self.boards(game).into_iter().find(|board| Some(&board.name) == settings.boards.get(game.rules()))
    }

    pub fn cards(&self, game: Game) -> &[Card] {
        self.by_game.get(game.rules()).map_or(&[], |shelf| &shelf.cards)
    }

    /// A game's menu, with whatever the family's cards add to it.
    pub fn menu(&self, rules: &'static dyn Rules, options: &[String]) -> Menu {
        rules.workshop().map_or_else(|| rules.menu(options), |game| game.menu(options, self.cards(game)))
    }

    /// A game from that menu, on the board that was chosen for it.
    pub fn compose(&self, rules: &'static dyn Rules, choices: &Choices, settings: &Settings) -> Result<Setup, Problem> {
        let Some(game) = rules.workshop() else { return rules.compose(choices) };
        let setup = game.compose(choices, self.cards(game))?;
        match self.chosen(game, settings) {
            Some(board) => game.with_board(&setup, board.clone()),
            None => Ok(setup),
        }
    }

    /// Replaces the board of the same name, and no other file.
    pub fn save_board(&mut self, game: Game, board: &Board) -> Result<PathBuf> {
        let folder = self.board_folder(game)?;
        let boards = &mut self.by_game.entry(game.rules()).or_default().boards;
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let stem: String = board.name.to_lowercase().chars().take(LONGEST_FILE_NAME).map(plain).collect();
        let mut names = (1..)
            .map(|copy| folder.join(if copy == 1 { format!("{stem}.toml") } else { format!("{stem}-{copy}.toml") }));
        let own = boards.iter().find(|(_, saved)| saved.name == board.name).map(|(path, _)| path.clone());
        let path = own.or_else(|| names.find(|path| !path.exists())).unwrap_or_default();
        write(&path, &board.to_toml())?;
        boards.insert(path.clone(), board.clone());
        Ok(path)
    }

    pub fn save_cards(&mut self, game: Game, cards: Vec<Card>) -> Result<()> {
        ensure!(cards.len() <= MOST_CARDS, "a game can have at most {MOST_CARDS} cards. Take some away first");
        let stored =
            self.stored_cards(game).context("the saved cards must be mended or moved before more are added")?;
        let (path, shelf) = (self.card_file(game)?, self.by_game.entry(game.rules()).or_default());
        if stored != shelf.cards {
            shelf.cards = stored;
            anyhow::bail!(
                "{} was changed by another program, and has been read again. Now try once more",
                path.display()
            );
        }
        write(&path, &cards::to_toml(&cards))?;
        shelf.cards = cards;
        Ok(())
    }

    fn stored_cards(&self, game: Game) -> Result<Vec<Card>> {
        let file = self.card_file(game).ok().filter(|file| file.exists());
        file.map_or(Ok(Vec::new()), |file| game_files::read_cards(&file, game.form()))
    }

    fn home(&self) -> Result<&Path> {
        self.folder.as_deref().context("there is no home folder to keep boards and cards in. Set HOME")
    }

    fn board_folder(&self, game: Game) -> Result<PathBuf> {
        Ok(self.home()?.join("boards").join(game.rules()))
    }

    fn card_file(&self, game: Game) -> Result<PathBuf> {
        Ok(self.home()?.join("cards").join(format!("{}.toml", game.rules())))
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    // If the folder cannot be made, writing the file says so.
    let _ = path.parent().map(fs::create_dir_all);
    write_whole(path, text.as_bytes())
}
