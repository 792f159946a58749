import type { PermissionAnswer, PermissionRequest, RequestEvent } from '../bus.ts';
import { focusedElement } from '../focused.ts';

interface Question {
  request: PermissionRequest;
  answer: (answer: PermissionAnswer) => void;
}

function isInView(element: Element): boolean {
  const { top, bottom, left, right, width, height } = element.getBoundingClientRect();
  const overlaps = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;

  return overlaps && width * height > 0 && getComputedStyle(element).visibility === 'visible';
}

/** The map's questions for the user, shown one at a time. */
export class Permissions {
  private questions: Question[] = [];
  private focusedBefore: Element | null = null;

  constructor(
    private readonly chat: HTMLElement,
    private readonly onChange: () => void,
  ) {}

  get current(): Question | undefined {
    return this.questions[0];
  }

  /** A chat that cannot be seen leaves the question to the map. */
  readonly onRequest = (event: RequestEvent<'kasugai-permission'>): void => {
    if (isInView(this.chat)) event.respondWith(this.ask(event.detail));
  };

  denyAll(): void {
    for (const { answer } of this.questions) answer('deny');
  }

  private ask(request: PermissionRequest): Promise<PermissionAnswer> {
    if (request.signal.aborted) return Promise.resolve('deny');
    if (!this.current) this.focusedBefore = focusedElement();

    return new Promise((resolve) => {
      const withdraw = () => answer('deny');
      const answer = (given: PermissionAnswer) => {
        request.signal.removeEventListener('abort', withdraw);
        this.remove(request);
        resolve(given);
      };

      request.signal.addEventListener('abort', withdraw);
      this.questions = [...this.questions, { request, answer }];
      this.onChange();
    });
  }

  private remove(request: PermissionRequest) {
    this.questions = this.questions.filter((question) => question.request !== request);
    this.onChange();

    const hasFocus = this.chat.shadowRoot?.activeElement?.localName === 'kasugai-permission-card';
    if (!this.current && hasFocus && this.focusedBefore instanceof HTMLElement) {
      this.focusedBefore.focus({ preventScroll: true });
    }
  }
}
