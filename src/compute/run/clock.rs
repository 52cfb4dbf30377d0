//! Time, which the standard library can't tell in a browser.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Clock(#[cfg(not(webgl))] std::time::Instant, #[cfg(webgl)] f64);

#[cfg(not(webgl))]
impl Clock {
    pub fn start() -> Self {
        Self(std::time::Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

#[cfg(webgl)]
impl Clock {
    pub fn start() -> Self {
        Self(js_sys::Date::now())
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_millis((js_sys::Date::now() - self.0) as u64)
    }
}

/// Tells when a batch has run for too long, and in which loop.
#[derive(Default)]
pub struct Watchdog {
    turns: u32,
    last_look: Option<Clock>,
    spent: Duration,
    /// The step and site of the loop that ends last, of those seen in the later half of the time. Any other is inside it,
    /// or has ended.
    outermost: (usize, u32),
}

impl Watchdog {
    /// The turns of loops between looks at the clock.
    const TURNS: u32 = 64;
    /// The most that is counted between looks, so that a debugger's pause isn't held against the kernel.
    const LONGEST: Duration = Duration::from_secs(1);

    /// Counts a turn of the loop that ends at `step`, and returns whether it is time for a look.
    #[inline]
    pub fn turn(&mut self, step: usize, site: u32) -> bool {
        self.outermost = self.outermost.max((step, site));
        self.turns = self.turns.wrapping_add(1);
        self.turns.is_multiple_of(Self::TURNS)
    }

    /// The site of the loop to blame, if the time is up.
    pub fn look(&mut self, limit: Duration) -> Option<u32> {
        self.spent +=
            self.last_look.replace(Clock::start()).map_or(Duration::ZERO, Clock::elapsed).min(Self::LONGEST);
        let site = (self.spent > limit).then_some(self.outermost.1);
        if self.spent < limit / 2 {
            self.outermost = (0, 0);
        }
        site
    }
}
