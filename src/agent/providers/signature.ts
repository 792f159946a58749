/** What Gemini, on either of its wires, accepts as the signature of another model's call. */
export const FOREIGN_SIGNATURE = 'skip_thought_signature_validator';
