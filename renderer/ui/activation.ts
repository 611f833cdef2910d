/** The default double-click interval of Windows and macOS. */
const DOUBLE_PRESS_INTERVAL_MS = 500;
const CONTROL_SELECTOR = 'button, [role^="menuitem"], [role="option"]';
const ACTIVATION_KEYS = new Set(['Enter', ' ', 'Escape']);
const MODIFIER_KEYS = new Set(['Control', 'Shift', 'Alt', 'Meta']);

/** An event handler. It is pending until the promise that it returns, if any, settles. */
export type Action = () => unknown;

const pendingKeys = new WeakSet<object>();
/** The latest key press, unless a mouse press followed it. */
let lastKeyPress: { readonly event: KeyboardEvent; hasStartedAsyncAction: boolean } | undefined;
/** The control that received the first click of the current click sequence. */
let clickedControl: Element | undefined;

/**
 * Runs `action` unless an action that shares one of `keys` is pending. Returns a promise only if it started an
 * asynchronous action. A command's `run` is its own key, so its button, menu item and shortcut exclude each other.
 */
export function runExclusive(action: Action, keys: readonly object[] = [action]): Promise<unknown> | undefined {
  if (keys.some((key) => pendingKeys.has(key))) return undefined;
  const result = action();
  if (!(result instanceof Promise)) return undefined;
  if (lastKeyPress) lastKeyPress.hasStartedAsyncAction = true;
  for (const key of keys) pendingKeys.add(key);
  return result.finally(() => {
    for (const key of keys) pendingKeys.delete(key);
  });
}

function cancelEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function findControl({ target }: Event): Element | undefined {
  return (target instanceof Element && target.closest(CONTROL_SELECTOR)) || undefined;
}

/** Cancels the later clicks of a sequence that began on a control, whichever element is under the pointer by then. */
function filterMouseEvent(event: MouseEvent): void {
  const clickCount = event.detail;
  // A menu's trigger suppresses `mousedown`, and receives only `click`.
  if (clickCount === 1 && (event.type === 'mousedown' || event.type === 'click')) {
    lastKeyPress = undefined;
    clickedControl = findControl(event);
  }
  if (clickCount < 2 || !clickedControl) return;
  if (findControl(event) !== clickedControl || !clickedControl.hasAttribute('data-repeatable')) cancelEvent(event);
}

/** Whether holding the key down repeats an edit or a step in the element where the press began. */
function allowsAutoRepeat({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  // Outside a text box, each paste adds a sample.
  const isPaste = key === 'v' && (ctrlKey || metaKey);
  if (!ACTIVATION_KEYS.has(key) && !isPaste) return true;
  if (key === 'Escape' || target !== lastKeyPress?.event.target || !(target instanceof Element)) return false;
  return target.matches('textarea, .cm-editor *, [data-repeatable]') || (key !== 'Enter' && target.matches('input'));
}

function isDoublePress(event: KeyboardEvent): boolean {
  if (!lastKeyPress?.hasStartedAsyncAction) return false;
  const previous = lastKeyPress.event;
  const isSameKey = (['key', 'ctrlKey', 'shiftKey', 'altKey', 'metaKey'] as const).every(
    (property) => event[property] === previous[property],
  );
  return isSameKey && event.timeStamp - previous.timeStamp < DOUBLE_PRESS_INTERVAL_MS;
}

function filterKeyEvent(event: KeyboardEvent): void {
  if (MODIFIER_KEYS.has(event.key)) return;
  if (event.repeat ? !allowsAutoRepeat(event) : isDoublePress(event)) cancelEvent(event);
  else if (!event.repeat) lastKeyPress = { event, hasStartedAsyncAction: false };
}

/**
 * Makes a double-click, a double key press and a held key one activation. `runExclusive` alone cannot: the action
 * may finish, or replace its control with another, before the second event arrives.
 */
export function installActivationFilter(): void {
  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const)
    addEventListener(type, filterMouseEvent, { capture: true });
  addEventListener('keydown', filterKeyEvent, { capture: true });
  // Text may be entered between two presses without a key: by an input method, a paste or autofill.
  const resetDoublePress = (): void => {
    if (lastKeyPress) lastKeyPress.hasStartedAsyncAction = false;
  };
  addEventListener('input', resetDoublePress, { capture: true });
}
