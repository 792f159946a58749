export class KasugaiChat {}
