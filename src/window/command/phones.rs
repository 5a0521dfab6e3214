//! What can be asked about phones.

use tablesight_referee::ClientId;

pub enum PhoneCommand {
    /// Listens for remotes, and shows their code.
    Invite,
    ShowCodes(bool),
    /// Whether remotes may have the camera's picture and the toys' portraits.
    ShowPictures(bool),
    FreeSeat(ClientId),
    ShutOut,
}
