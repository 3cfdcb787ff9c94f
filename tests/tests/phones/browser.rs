//! Headless Chromium, worked through WebDriver. `scripts/test` installs both.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use brikscope_tests::page::agent;
use serde_json::{Value, json};

use crate::host::eventually;

/// The name under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: &str = "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run --no-proxy-server \
                     --disable-background-networking --disable-component-update --force-prefers-reduced-motion";

/// Scrolls to the first button whose name starts so, and gives its middle if a finger there would press it.
const FIND_BUTTON: &str = "
    const name = (button) => (button.ariaLabel ?? button.querySelector('.names')?.textContent ?? button.textContent).trim();
    const button = [...document.querySelectorAll('button, summary')].find((it) => name(it).startsWith(arguments[0]));
    button?.scrollIntoView({ block: 'nearest' });
    const { x, y, width, height } = button?.getBoundingClientRect() ?? { x: 0, y: 0, width: 0, height: 0 };
    const middle = [x + width / 2, y + height / 2];
    return button?.contains(document.elementFromPoint(...middle)) ? middle : null;";

pub(crate) struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    pub(crate) fn phone(url: &str) -> Self {
        Self::open(url, &json!({ "width": 390, "height": 700, "pixelRatio": 1, "touch": true, "mobile": true }))
    }

    pub(crate) fn television(url: &str) -> Self {
        Self::open(url, &json!({ "width": 1920, "height": 1080, "pixelRatio": 1, "touch": false, "mobile": false }))
    }

    fn open(url: &str, metrics: &Value) -> Self {
        let started = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut browser =
            Self { driver: started.map_err(|_| "chromedriver is not on the PATH").unwrap(), session: String::new() };
        let mut lines = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        browser.session = format!("http://127.0.0.1:{port}/session");
        let options =
            json!({ "args": FLAGS.split(' ').collect::<Vec<_>>(), "mobileEmulation": { "deviceMetrics": metrics } });
        let made = browser.ask("", &json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } }));
        browser.session += &format!("/{}", made["sessionId"].as_str().unwrap());
        browser.go_to(url);
        browser
    }

    #[track_caller]
    fn ask(&self, path: &str, body: &Value) -> Value {
        let mut response = agent().post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_slice(&response.body_mut().read_to_vec().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path}: {answer}");
        answer["value"].take()
    }

    pub(crate) fn go_to(&self, url: &str) {
        self.ask("/url", &json!({ "url": url }));
    }

    pub(crate) fn reload(&self) {
        self.ask("/refresh", &json!({}));
    }

    /// What a script returns.
    #[track_caller]
    pub(crate) fn run(&self, script: &str, argument: impl Into<Value>) -> Value {
        self.ask("/execute/sync", &json!({ "script": script, "args": [argument.into()] }))
    }

    pub(crate) fn text(&self) -> String {
        self.run("return document.body.innerText", ()).as_str().unwrap().to_owned()
    }

    /// Waits until `words` are on show.
    #[track_caller]
    pub(crate) fn expect(&self, words: &str) {
        eventually(|| self.text().contains(words).then_some(()), || format!("no \"{words}\" in:\n{}", self.text()));
    }

    /// Waits until a script returns something but null or false, and gives that.
    #[track_caller]
    pub(crate) fn wait_for(&self, script: &str, argument: &str) -> Value {
        let attempt = || Some(self.run(script, argument)).filter(|found| !found.is_null() && found != false);
        eventually(attempt, || format!("\"{argument}\" never came by {script} in:\n{}", self.text()))
    }

    #[track_caller]
    pub(crate) fn button(&self, name: &str) -> [f64; 2] {
        serde_json::from_value(self.wait_for(FIND_BUTTON, name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn press(&self, name: &str) {
        self.tap(self.button(name));
    }

    pub(crate) fn tap(&self, at: [f64; 2]) {
        self.touch(&[[at, at]]);
    }

    /// Puts some fingers down together, slides each to its end, and lifts them.
    pub(crate) fn touch(&self, fingers: &[[[f64; 2]; 2]]) {
        let go = |[x, y]: [f64; 2]| json!({ "type": "pointerMove", "x": x.round() as i32, "y": y.round() as i32 });
        let finger = |(index, &[from, to]): (usize, &[[f64; 2]; 2])| {
            let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
            let actions = if from == to { vec![go(from), down, up] } else { vec![go(from), down, go(to), up] };
            json!({ "type": "pointer", "id": index.to_string(), "parameters": { "pointerType": "touch" }, "actions": actions })
        };
        self.ask("/actions", &json!({ "actions": fingers.iter().enumerate().map(finger).collect::<Vec<_>>() }));
    }

    /// Gives the file input with this `id` a file, as the phone's camera would.
    pub(crate) fn choose(&self, id: &str, file: &Path) {
        let input = self.ask("/element", &json!({ "using": "css selector", "value": format!("#{id}") }));
        let file = file.canonicalize().unwrap();
        self.ask(&format!("/element/{}/value", input[ELEMENT].as_str().unwrap()), &json!({ "text": file }));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        agent().delete(&self.session).call().ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
