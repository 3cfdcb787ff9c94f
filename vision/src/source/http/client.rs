//! Asking a camera for an address, with its login, and telling what kind of thing has come.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode, header};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, BodyReader, ResponseExt};

use super::multipart::{LARGEST_PICTURE, Parts};
use crate::SourceError;
use crate::source::local_network::{host, parts};

/// How long a camera may be silent.
const SILENCE: Duration = Duration::from_secs(5);
/// Only so many bytes of a front page are searched.
const LARGEST_PAGE: u64 = 1 << 20;
/// What players type in an address, and HTTP does not allow there.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

pub(super) enum Answer {
    Stream(Parts<BufReader<BodyReader<'static>>>),
    Picture(Vec<u8>),
    /// A web page, and its address after any redirection.
    Page {
        address: String,
        text: String,
    },
    Other,
}

/// Why there is no answer. None holds the address or the server's own words, which may repeat a password.
pub(super) enum Refusal {
    Login,
    Status(StatusCode),
    Connection(String),
    /// The camera speaks in a way that only ffmpeg may know.
    Unsupported,
}

impl Refusal {
    pub(super) fn error(&self, name: &str) -> SourceError {
        let cause = match self {
            Self::Login => return SourceError::Login { name: name.to_owned() },
            Self::Status(status) => format!("it answers {status}"),
            Self::Connection(cause) => cause.clone(),
            Self::Unsupported => "its answer cannot be read".to_owned(),
        };
        SourceError::Stream { name: name.to_owned(), cause }
    }
}

impl From<io::Error> for Refusal {
    fn from(cause: io::Error) -> Self {
        ureq::Error::from(cause).into()
    }
}

impl From<ureq::Error> for Refusal {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::Connection("it does not answer".to_owned()),
            ureq::Error::HostNotFound => Self::Connection("there is no such host".to_owned()),
            // That is how a failure of TLS comes.
            ureq::Error::Io(cause) if cause.kind() == io::ErrorKind::InvalidData => Self::Unsupported,
            ureq::Error::Io(cause) => Self::Connection(cause.to_string()),
            _ => Self::Unsupported,
        }
    }
}

pub(super) struct Client {
    agent: Agent,
    /// The only host that is sent the login.
    host: String,
    /// The value of an `Authorization` header.
    login: Option<String>,
    /// Whether the camera has asked for a plain login. One that takes a digest must not be sent its password.
    sends_login: bool,
}

impl Client {
    /// A client for the camera at `address`, and that address without its login.
    pub(super) fn for_address(address: &str) -> (Self, String) {
        // A camera signs its own certificate. Those outside the local network are left to ffmpeg, which checks theirs.
        #[expect(deprecated, reason = "its successor takes minutes to build, for key exchanges that no camera has")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().disable_verification(true).unversioned_rustls_crypto_provider(crypto);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            // The camera is in the room, where the internet's proxy cannot reach it.
            .proxy(None)
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(SILENCE))
            .timeout_recv_response(Some(SILENCE))
            .timeout_per_read(Some(SILENCE));
        let (scheme, login, host_and_port, rest) = parts(address);
        let basic = |login: &str| {
            let password = if login.contains(':') { "" } else { ":" };
            let login: Vec<u8> = percent_decode_str(login).chain(password.bytes()).collect();
            format!("Basic {}", BASE64_STANDARD.encode(login))
        };
        let (agent, host) = (config.build().into(), host(address).to_owned());
        (Self { agent, host, login: login.map(basic), sends_login: false }, format!("{scheme}://{host_and_port}{rest}"))
    }

    pub(super) fn get(&mut self, address: &str) -> Result<Answer, Refusal> {
        let mut request = self.agent.get(utf8_percent_encode(address, UNSAFE).to_string());
        if let Some(login) = self.login.as_ref().filter(|_| self.sends_login && host(address) == self.host) {
            request = request.header(header::AUTHORIZATION, login);
        }
        let response = request.call()?;
        let mut challenges = response.headers().get_all(header::WWW_AUTHENTICATE).into_iter();
        let wants_digest = challenges.any(|challenge| challenge.as_bytes().to_ascii_lowercase().starts_with(b"digest"));
        match response.status() {
            status if status.is_success() => answer(response),
            StatusCode::UNAUTHORIZED if self.login.is_none() || self.sends_login => Err(Refusal::Login),
            StatusCode::UNAUTHORIZED if wants_digest => Err(Refusal::Unsupported),
            StatusCode::UNAUTHORIZED => {
                self.sends_login = true;
                drop(response);
                self.get(address)
            }
            status => Err(Refusal::Status(status)),
        }
    }
}

fn answer(response: Response<Body>) -> Result<Answer, Refusal> {
    let address = response.get_uri().to_string();
    let kind = response.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let mut parameters = kind.split(';').filter_map(|parameter| parameter.trim().split_once('='));
    let boundary = parameters.find(|(name, _)| name.eq_ignore_ascii_case("boundary")).unwrap_or_default().1.to_owned();
    let kind = kind.to_ascii_lowercase();
    let body = response.into_body().into_reader();
    let read = |body: BodyReader<'_>, limit| {
        let mut bytes = Vec::new();
        body.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok(if kind.starts_with("multipart/") {
        Answer::Stream(Parts::new(BufReader::new(body), &boundary))
    } else if kind.starts_with("image/jp") || kind.starts_with("image/png") {
        Answer::Picture(read(body, LARGEST_PICTURE)?)
    } else if kind.contains("html") {
        Answer::Page { address, text: String::from_utf8_lossy(&read(body, LARGEST_PAGE)?).into() }
    } else {
        Answer::Other
    })
}
