// The one shape of every link: socket, native port, browser pipe and in-process mapper.

export interface Transport<Message = unknown> {
  send(message: Message): void;
  close(): void;
  onMessage?: (message: Message) => void;
  /** Called once, whichever side closed. */
  onClose?: (reason?: Error) => void;
}
