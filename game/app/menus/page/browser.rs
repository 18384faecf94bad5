//! The web page round the game: its address, its clipboard and its storage.

use std::sync::{Mutex, PoisonError};

use bevy::{
    prelude::*,
    tasks::IoTaskPool,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use web_sys::{
    DomException, Navigator, ShareData,
    js_sys::{Reflect, futures::JsFuture},
    wasm_bindgen::JsCast,
};

use super::{CopyText, MayBeErased};
use crate::app::{
    profile::Records,
    scenario::Unstored,
    ui::{ByTouch, Notices},
};

type Answer = Box<dyn FnOnce(&mut World) + Send>;

/// What is to be done about the browser's answers, which come between frames.
static ANSWERS: Mutex<Vec<Answer>> = Mutex::new(Vec::new());

pub fn plugin(app: &mut App) {
    let has_stars = |records: Res<Records>| records.is_changed() && records.star_count() > 0;
    app.add_observer(copy).add_systems(PreUpdate, take_answers).add_systems(
        Update,
        (ask_to_persist.run_if(has_stars), guard_closing.run_if(resource_changed::<Unstored>)),
    );
}

pub fn address() -> Option<String> {
    web_sys::window()?.location().href().ok()
}

pub fn drop_fragment() -> Option<()> {
    let bare = address()?.split('#').next()?.to_owned();
    web_sys::window()?
        .history()
        .ok()?
        .replace_state_with_url(&Default::default(), "", Some(&bare))
        .ok()
}

/// A page that comes over plain HTTP has none, and Bevy's call would throw.
pub fn has_clipboard() -> bool {
    navigator_with("clipboard").is_some()
}

/// The navigator, if this browser gives it the named member.
fn navigator_with(member: &str) -> Option<Navigator> {
    let navigator = web_sys::window()?.navigator();
    Reflect::has(&navigator, &member.into()).ok()?.then_some(navigator)
}

fn ask(
    event_loop: &EventLoopProxyWrapper,
    question: impl Future<Output = Option<Answer>> + 'static,
) {
    let event_loop = (**event_loop).clone();
    let wait = async move {
        let answer = question.await;
        ANSWERS.lock().unwrap_or_else(PoisonError::into_inner).extend(answer);
        // A resting game runs no frames until it is woken.
        event_loop.send_event(WinitUserEvent::WakeUp).ok();
    };
    IoTaskPool::get().spawn(wait).detach();
}

fn take_answers(world: &mut World) {
    let answers = std::mem::take(&mut *ANSWERS.lock().unwrap_or_else(PoisonError::into_inner));
    answers.into_iter().for_each(|answer| answer(world));
}

/// Tries a phone's share sheet, then the clipboard, and then shows the text to copy by hand.
fn copy(copy: On<CopyText>, by_touch: Res<ByTouch>, event_loop: Res<EventLoopProxyWrapper>) {
    let CopyText { text, noun } = copy.clone();
    let sheet = navigator_with("share").filter(|_| by_touch.0);
    ask(&event_loop, async move {
        if let Some(navigator) = sheet {
            let data = ShareData::new();
            data.set_text(&text);
            let failure = JsFuture::from(navigator.share_with_data(&data)).await.err()?;
            if failure.dyn_ref::<DomException>().is_some_and(|it| it.name() == "AbortError") {
                return None;
            }
        }
        if let Some(navigator) = navigator_with("clipboard")
            && JsFuture::from(navigator.clipboard().write_text(&text)).await.is_ok()
        {
            let tell = move |world: &mut World| {
                world.resource_mut::<Notices>().tell(format!("{noun} is copied."))
            };
            return Some(Box::new(tell) as Answer);
        }
        show_to_copy(&text);
        None
    });
}

/// The box is the page's, since only there can the player select a text.
fn show_to_copy(text: &str) -> Option<()> {
    let form = web_sys::window()?.document()?.get_element_by_id("copy")?;
    form.query_selector("textarea").ok()??.set_text_content(Some(text));
    form.remove_attribute("hidden").ok()
}

/// Waits for the first star, since some browsers put the question to the player.
fn ask_to_persist(mut has_asked: Local<bool>, event_loop: Res<EventLoopProxyWrapper>) {
    if std::mem::replace(&mut *has_asked, true) {
        return;
    }
    ask(&event_loop, async {
        if let Some(promise) = navigator_with("storage").and_then(|it| it.storage().persist().ok())
            && JsFuture::from(promise).await.is_ok_and(|granted| granted.is_truthy())
        {
            return None;
        }
        Some(Box::new(|world: &mut World| world.insert_resource(MayBeErased)) as Answer)
    });
}

/// The page asks before it is closed while its body has this attribute.
fn guard_closing(unstored: Res<Unstored>) {
    if let Some(body) = web_sys::window().and_then(|window| window.document()?.body()) {
        body.toggle_attribute_with_force("data-unstored", unstored.game || unstored.results).ok();
    }
}
