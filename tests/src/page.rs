//! A stand-in for a phone's page, which makes the same requests with no browser.

use std::error::Error;

use serde_json::{Value, json};
use ureq::Agent;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// One page on a link.
pub struct Page {
    agent: Agent,
    url: String,
    /// Which of the link's screens it shows.
    pub screen: u32,
    /// The last view that it was sent.
    pub view: Value,
    view_number: u64,
}

/// What the server answered.
pub struct Answer {
    /// The HTTP status.
    pub status: u16,
    /// The number of a view or a picture.
    pub number: Option<u64>,
    /// The body.
    pub bytes: Vec<u8>,
}

impl Answer {
    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    fn of(mut response: ureq::http::Response<ureq::Body>) -> Result<Self> {
        let number = response.headers().get("x-number").and_then(|number| number.to_str().ok()?.parse().ok());
        Ok(Self { status: response.status().as_u16(), number, bytes: response.body_mut().read_to_vec()? })
    }
}

/// A client that takes any status for an answer, and goes through no proxy.
pub fn agent() -> Agent {
    Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

impl Page {
    /// A page that has asked for nothing yet.
    pub fn new(url: &str, screen: u32) -> Self {
        Self { agent: agent(), url: url.to_owned(), screen, view: Value::Null, view_number: 0 }
    }

    /// Asks for `path`, which follows the link.
    pub fn get(&self, path: &str) -> Result<Answer> {
        Answer::of(self.agent.get(format!("{}{path}", self.url)).call()?)
    }

    /// Sends `body` to `path`.
    pub fn post(&self, path: &str, body: &[u8]) -> Result<Answer> {
        Answer::of(self.agent.post(format!("{}{path}", self.url)).content_type("application/json").send(body)?)
    }

    /// Waits for the next view, and gives its length in bytes; 0 if the server has none for now.
    pub fn next_view(&mut self) -> Result<usize> {
        let answer = self.get(&format!("/view?screen={}&after={}", self.screen, self.view_number))?;
        match answer.number {
            Some(number) => (self.view, self.view_number) = (serde_json::from_slice(&answer.bytes)?, number),
            None if answer.status == 204 => {}
            None => return Err(answer.text().into()),
        }
        Ok(answer.bytes.len())
    }

    /// The name of the first control in its view whose HTML has these `words`.
    pub fn control(&self, words: &str) -> Option<String> {
        let parts = self.view["parts"].as_object()?.values().filter_map(Value::as_str);
        let buttons = parts.flat_map(|html| html.split("<button")).filter_map(|rest| rest.split_once("</button>"));
        let button = buttons.map(|(button, _)| button).find(|button| button.contains(words))?;
        Some(button.split_once("data-control=\"")?.1.split_once('"')?.0.to_owned())
    }

    /// The request that presses that control, as the act with this `id`.
    pub fn pressing(&self, words: &str, id: u32) -> Result<Vec<u8>> {
        let control =
            self.control(words).ok_or_else(|| format!("no control says {words}: {}", self.view["parts"]["sheet"]))?;
        let act =
            json!({ "screen": self.screen, "id": id, "story": self.view["story"], "kind": "use", "control": control });
        Ok(act.to_string().into_bytes())
    }

    /// Presses that control.
    pub fn press(&self, words: &str) -> Result<Answer> {
        self.post("/act", &self.pressing(words, rand::random())?)
    }
}
