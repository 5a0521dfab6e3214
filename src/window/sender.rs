//! Commands from off the window's thread.

use std::sync::mpsc;

use egui::Context;
use tokio::runtime::Handle;
use tokio::task::JoinError;

use tablesight_runtime::runner::error_of_panic;

use super::command::Command;
use super::message::Message;

/// How work off the window's thread sends commands. Each one wakes the window, which otherwise sleeps.
#[derive(Clone)]
pub struct CommandSender {
    pub context: Context,
    runtime: Handle,
    sender: mpsc::Sender<Command>,
}

impl CommandSender {
    pub fn new(context: Context, runtime: Handle) -> (Self, mpsc::Receiver<Command>) {
        let (sender, receiver) = mpsc::channel();
        (Self { context, runtime, sender }, receiver)
    }

    pub fn post(&self, command: Command) {
        if self.sender.send(command).is_ok() {
            self.wake();
        }
    }

    pub fn wake(&self) {
        // With no delay at all, egui would paint twice.
        self.context.request_repaint_after(std::time::Duration::from_millis(1));
    }

    /// Does `work` in the background, then posts its command or shows its error.
    pub fn spawn(&self, work: impl Future<Output = anyhow::Result<Option<Command>>> + Send + 'static) {
        let sender = self.clone();
        let task = self.runtime.spawn(work);
        self.runtime.spawn(async move {
            let outcome = match task.await.map_err(JoinError::try_into_panic) {
                Ok(outcome) => outcome,
                Err(Ok(panic)) => Err(error_of_panic(panic)),
                Err(Err(_aborted)) => return,
            };
            if let Some(command) = outcome.unwrap_or_else(|error| Some(Command::Say(Some(Message::of_error(&error))))) {
                sender.post(command);
            }
        });
    }
}
